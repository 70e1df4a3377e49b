# A stream whose reader raises, as when a web client leaves, still ends whole.
require "stringio"
require "zlib"

parts = []
sink = Object.new
sink.define_singleton_method(:write) { |bytes| raise IOError, "gone after #{(parts << bytes).size}" }
gzip = Zlib::GzipWriter.new(sink)
[-> { gzip.write("foo") }, -> { gzip.finish }].each do |step|
  step.call
rescue IOError => error
  puts error.message
end
p Zlib.gunzip(parts.join)

# Small writes count at once, and give the same bytes as one large write.
lines = Array.new(3000) { |number| "line #{number * 7919}\n" }
zipped = [lines, [lines.join]].map do |pieces|
  writer = Zlib::GzipWriter.new(StringIO.new)
  writer.mtime = 1
  pieces.each { |piece| writer << piece }
  p [writer.pos, writer.crc]
  writer.finish.string
end
p zipped.uniq.size, Zlib.crc32(zipped[0])
