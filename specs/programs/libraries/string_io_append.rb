# Writing at the end negotiates the encoding, as CSV.generate needs.
require "stringio"

%w[US-ASCII UTF-8 BINARY].product(["é", "é".encode("ISO-8859-1"), "é".b, "e"]) do |encoding, text|
  io = StringIO.new(String.new(encoding:))
  io << "a" << text
  p [encoding, text.encoding, io.string.encoding, io.string.bytes, io.pos]
end
