require "json"

def show
  p yield
rescue JSON::JSONError, ArgumentError, TypeError => e
  puts "#{e.class}: #{e.message}"
end

[
  '{"a": [1, -0, -0.0, 2.5e3, 123456789012345678901234567890], "b": {"c": null}, "d": true}', '"\ud83d\ude00\u00e9\n\/"', '"\q"',
  "/* c */ [1, // d\n 2]", "", "[1,]", "[1 2]", '{"a" 1}', "{a: 1}", '{"a":1,}', '{"a":1 "b"}', "01", "-", "1.", "nul", "NaN",
  "[1] x", '"abc', '"\u12"', "[oops]", "[" * 101 + "1" + "]" * 101, "[" * 101 + "]" * 101, nil
].each { |text| show { JSON.parse(text).then { |value| value.inspect[0, 120] } } }
show { JSON.parse('{"a":["b"]}', symbolize_names: true, freeze: true).then { |hash| [hash, hash[:a][0].frozen?] } }
show { JSON.parse("[NaN, -Infinity, 1,]", allow_nan: true, allow_trailing_comma: true) }
show { JSON.parse("[" * 5000 + "]" * 5000, max_nesting: false).size }
show { JSON.load("") }

Point = Struct.new(:x, :y) do
  def to_json(*arguments) = { x:, y: }.to_json(*arguments)
end
data = { "a" => [1, [], {}, nil, :b], 2 => Point.new(1.0, [false]), c: "\"\\\u0001é😀</" }
puts JSON.generate(data), JSON.pretty_generate(data), JSON.generate(data, ascii_only: true, script_safe: true)
puts [0.1, -0.0, 1e14, 1e15, 1.5e15, 1e20, 1.25e100, 1e-5, 1e-9, 1.5e-10, 1234567890123456.5, 2**70].to_json
puts JSON.dump([Float::NAN]), (1..2).to_json, "a".to_json, nil.to_json, JSON.generate([JSON::Fragment.new("{ }")])
show { JSON.generate(Float::NAN) }
show { JSON.generate("\xff") }
show { JSON.generate([1..2], strict: true) }
show { JSON.generate([].tap { |array| array << array }) }
show { JSON.dump([[[1]]], 2) }
show { JSON::Coder.new { |object| object.to_a }.dump([1..2]) }
begin
  JSON.generate([].tap { |array| array << array }, max_nesting: false)
rescue SystemStackError => e
  p e.class
end

["[1,\n2,\n x]", "\nx", "[1,\n", "[\"a\n\"]", "{\"a\":1,\n}", "[\n\"abc"].each do |text|
  JSON.parse(text)
rescue JSON::ParserError => e
  p [e.message, e.line, e.column]
end

# Strings are scanned eight bytes at a time, and equal keys are shared.
texts = (0..17).flat_map { |length| ["\"", "\\", "\x1f", "é", "!#]"].map { |mark| "#{'a' * length}#{mark}bcdefghij" } }
table = texts.to_h { |text| [text, text] }
p JSON.generate(table).sum, JSON.parse(JSON.generate([table, table])) == [table, table]
