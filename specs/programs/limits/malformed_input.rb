# Malformed templates, patterns, dumps and text raise an error that names the fault.
def attempt
  yield
  puts "no error"
rescue StandardError => error
  puts "#{error.class}: #{error.message}"
end

["%", "%y", "%1$s %s", "%<a", "%-1-d", "%99999999999d", "%.99999999999f", "%0$s", "%*1$*1$d"].each { |text| attempt { format(text, 1, 2) } }
["y", "a!", "s<>", "C99999999999999999999", "X", "CC", "%"].each { |template| attempt { [1].pack(template) } }
[["\xFF", "U"], ["a", "@2"], ["a", "x2"], ["a", "m0"], ["12345678", "p"]].each { |data, template| attempt { data.unpack(template) } }
["(", ")", "[", "*", "[b-a]", "\\", "(?<a", "\\k<a>", "\\1", "\\p{a}", "\\u12", "\xFF"].each do |source|
  Regexp.new(source)
rescue RegexpError => error
  p error.class
end

broken = "a\xE2\x82"
[-> { broken =~ /a/ }, -> { broken.upcase }, -> { broken.to_sym }, -> { broken.codepoints }, -> { broken.split },
 -> { broken.encode("UTF-16LE") }, -> { "é" + broken.b }].each { attempt(&it) }

Pair = Struct.new(:a, :b)
dump = Marshal.dump([1, 2**70, 1.5, "é", :a, /a/, 1..2, { a: [] }, Pair.new(1, 2), Object.new, Time.at(0).utc, 1r, Pair])
errors = Array.new(dump.size) do |length|
  Marshal.load(dump[0, length])
rescue ArgumentError, EOFError
  :refused
end
p errors.uniq
["\4\b[\4\xFF\xFF\xFF\x0F", "\4\b\"\4\xFF\xFF\xFF\x0F", "\4\b@\6", "\4\b;\6", "\4\b?", "\5\0000"].each do |data|
  Marshal.load(data)
rescue ArgumentError, TypeError => error
  p error.class
end
