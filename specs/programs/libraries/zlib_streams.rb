require "zlib"
require "stringio"

def show
  p yield
rescue Zlib::Error, ThreadError => e
  p e
end

text = Array.new(300) { |number| "line #{number * 37}\n" }.join
[Zlib::DEFAULT_STRATEGY, Zlib::HUFFMAN_ONLY, Zlib::RLE, Zlib::FIXED].product([1, 8]) do |strategy, memory_level|
  show { Zlib.crc32(Zlib::Deflate.new(6, Zlib::MAX_WBITS, memory_level, strategy).deflate(text, Zlib::FINISH)) }
end

stream = Zlib::Deflate.new(Zlib::NO_COMPRESSION) << "stored, "
stream.params(Zlib::BEST_COMPRESSION, Zlib::DEFAULT_STRATEGY)
start = stream.flush
copy = stream.dup
show { [stream.deflate("one", Zlib::FINISH), copy.deflate("two", Zlib::FINISH)].map { |bytes| Zlib.inflate(start + bytes) } }
show { [stream.total_in, stream.adler, stream.data_type] }
show { Zlib::Deflate.new.params(99, 0) }
show { Zlib::Deflate.new(1, 99) }

stream = Zlib::Deflate.new
stream.set_dictionary("line ")
bytes = stream.deflate("line 1", Zlib::FINISH)
stream = Zlib::Inflate.new
show { stream.inflate(bytes) }
stream.set_dictionary("line ")
show { stream.inflate("") }
show { Zlib::Inflate.new.tap { |other| other.add_dictionary("line ") }.inflate(bytes) }

stream = Zlib::Deflate.new
lost = stream.deflate("lost", Zlib::FULL_FLUSH)
kept = stream.deflate("kept", Zlib::SYNC_FLUSH)
stream = Zlib::Inflate.new
show { [stream.sync("junk"), stream.sync(lost[4..] + kept), stream.inflate("")] }

stream = Zlib::Inflate.new(Zlib::MAX_WBITS + 32)
show { [stream.inflate(Zlib.gzip("either")), stream.reset, stream.inflate(Zlib.deflate("header"))] }
stream.close
show { stream.total_in }

show { Zlib::GzipReader.new(StringIO.new("plain")) }
reader = Zlib::GzipReader.new(StringIO.new(Zlib.gzip("a\nb\n")[0..-3]))
show { [reader.level, reader.gets, $_, reader.read] }
show { reader.close }
show { reader.close }
