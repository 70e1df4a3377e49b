# Searching respects character boundaries, and conversion carries its state from piece to piece.
katakana = "アA".encode("Shift_JIS")
p katakana.bytes, katakana.index("A"), katakana.byteindex("A"), katakana.delete("A").bytes, katakana.downcase.bytes

wide = "\u0A41\u4100a\r\n".encode("UTF-16BE")
p wide.index("\u4141".encode("UTF-16BE")), wide.chomp.size, wide.reverse.codepoints, wide.lines.size

p "é".start_with?("\xC3"), "é".end_with?("\xA9"), "é".include?("\xA9")
p ["Az", "zz", "a9", "a-9", "1.9", "-", "~\x7F", "я"].map(&:succ)
p "straße ǆ".upcase, "ǆ".capitalize, "İ".downcase(:turkic), "ß".casecmp?("SS")

converter = Encoding::Converter.new("UTF-8", "ISO-2022-JP", crlf_newline: true)
p ["a\xE3", "\x81", "\x82\n"].map { |piece| converter.convert(piece).b }, converter.finish.b
p "a\r\nb\r".encode(universal_newline: true), "<é>".encode("US-ASCII", xml: :attr)
p "a\xF0\x9F\x98b\xFF".scrub { |bytes| "<#{bytes.bytesize}>" }

begin
  "é" + "\xFF".b
rescue Encoding::CompatibilityError => e
  puts e.message
end

# A backward search finds a match that runs on past where it started.
p "éblablabla".rindex(/bla.{2}/, 4), "blablabla".byterindex(/.{4}/, 5), "hello!".rindex(/llo\G/, 5)
