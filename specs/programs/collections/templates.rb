# What `pack` writes, `unpack` reads back, and malformed text is decoded as far as CRuby decodes it.
def outcome
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

{
  "cCs>S<l!>Nq>Jnv" => [-1, 300, -2, 65_537, -3, 2**40, -(2**63), (2**64) + 5, 258, 258],
  "eEgGfd" => [1.5, -0.0, 1e40, 1, 0.1, Float::INFINITY],
  "a3 A3 Z3 Z* # text\n a*" => %w[a b cdef g h],
  "b11B*h3H*" => %w[10100000101 111 a1f 7F0],
  "U*" => [0, 0x7f, 0x80, 0x7ff, 0x800, 0xd800, 0x10000, 0x7fffffff],
  "w*" => [0, 127, 128, 2**70],
  "Cx2X@5C" => [1, 2],
  "m" => ["\xff" * 50], "m0" => ["ab"], "u6" => ["abcdefgh"], "M5" => ["a=b \nc\xffdefgh"]
}.each do |template, items|
  packed = items.pack(template)
  p packed, packed.encoding, packed.unpack(template)
end

["YQ", "Y", "YW=Jj", "=YWJj", "Y=Q==", "YW\nJj!ZA==YQ==", "YR==", "YWI=\n"].each do |text|
  outcome { text.unpack("m") }
  outcome { text.unpack("m0") }
end
["a=3Db=\r\nc=", "=4", "=zz=41"].each { |text| outcome { text.unpack("M") } }
["#86)C\n!80", "#86", "#86)CX\r\n!80``\n`\n"].each { |text| outcome { text.unpack("u") } }
["\xc0\x80", "\xe2\x82", "\x80", "\xe2ab"].each { |text| outcome { text.unpack("U*") } }
["y", "C\0", "a_", "s<>", "%", "C99999999999999999999", "X", "CC"].each { |template| outcome { [1].pack(template) } }
outcome { "abc".unpack("n3", offset: 1) }
outcome { "abc".unpack1("N") }
outcome { [1, 2].pack("C@4C", buffer: +"ab") }
outcome { ["1", "a"].pack("b6H5") }
