require "stringio"
require "zlib"

def show
  p yield
rescue Zlib::Error => e
  puts "#{e.class}: #{e.message}"
end

text = (1..8000).map { |number| "línea #{number}\n" }.join
p Zlib.crc32(text), Zlib.adler32(text), Zlib.inflate(Zlib.deflate(text, 9)) == text.b, Zlib.gzip("abc")[8..]
p Zlib.crc32_combine(Zlib.crc32("ab"), Zlib.crc32(text), text.bytesize) == Zlib.crc32("ab#{text}")
p Zlib.adler32_combine(Zlib.adler32("ab"), Zlib.adler32(text), text.bytesize) == Zlib.adler32("ab#{text}")
p [Zlib.gzip("one"), Zlib.deflate("two")].map { |bytes| Zlib::Inflate.new(47).inflate(bytes) }

writer = Zlib::GzipWriter.new(StringIO.new("".b))
writer.orig_name = "lines.txt"
writer.puts text, 5
reader = Zlib::GzipReader.new(StringIO.new("#{writer.finish.string}tail"), external_encoding: "UTF-8")
p reader.orig_name, reader.gets.bytes, reader.read(3), reader.readlines.last, reader.lineno, reader.unused

show { Zlib.inflate("nonsense") }
show { Zlib.inflate(Zlib.deflate(text)[0, 50]) }
show { Zlib.gunzip("nonsense, at length") }
show { Zlib.gunzip(Zlib.gzip("abc").tap { |bytes| bytes.setbyte(-5, 0) }) }
show { Zlib.deflate("a", 12) }
