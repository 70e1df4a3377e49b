# A stream whose reader raises, as when a web client leaves, still ends whole.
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
