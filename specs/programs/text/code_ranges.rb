# What is cached about a String's bytes stays true through every change, in warm code too.
def describe(text) = "#{text.b.inspect} #{text.encoding} #{text.size} #{text.valid_encoding?} #{text.ascii_only?}"

def changed(text)
  text = text.dup
  text.size
  yield text
  describe(text)
end

def report
  [
    changed("abc") { |text| text << "é" },
    changed("abc") { |text| text << "\xE3\x81" << "\x82" },
    changed("abc".b) { |text| text << "é" },
    changed("abc".b) { |text| text << 200 << 65 },
    changed("abc".encode("US-ASCII")) { |text| text << 200 },
    changed("abc") { |text| text << 233 },
    changed("abc") { |text| text.setbyte(1, 65) },
    changed("abc") { |text| text.setbyte(1, 200) },
    changed("abc") { |text| text.setbyte(1, -1) },
    changed("\xFFb") { |text| text.setbyte(0, 65) },
    changed("é") { |text| text.setbyte(0, 65) },
    changed("éab") { |text| text.slice!(0) },
    changed("abé") { |text| text.chop! },
    changed("aéb") { |text| text[1] = "e" },
    changed("\xE3x\x81\x82") { |text| text[1] = "" },
    changed("") { |text| text << "a".encode("UTF-16LE") },
    describe("é\xE3".byteslice(0, 2)),
    describe("\xE3\x81" + "\x82"),
    describe("\x81\x82\xE3" * 2),
    describe("aé"[0])
  ]
end

first = report
puts first
p(Array.new(40) { report }.all?(first))
