# Struct and Data give the same answers before and after a class has compiled its keyword calls.
def attempt
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

Point = Data.define(:x, :y)
Ordered = Class.new(Point) do
  def initialize(**members)
    p members
    super
  end
end
Defaulted = Data.define(:amount, :unit) do
  def initialize(amount:, unit: "m") = super(amount: Float(amount), unit:)
end
Odd = Data.define(:if, :"a b", :"\"; raise; \"", :Name, :__x)
Pair = Struct.new(:left, :values)
Named = Struct.new(:left, :right, keyword_init: true)
Plain = Struct.new(:left, :right, keyword_init: false)

3.times do
  attempt { Point.new(1, 2) }
  attempt { Point.new(y: 1, x: 2) }
  attempt { Point["x" => 1, "y" => 2] }
  attempt { Point.new(1) }
  attempt { Point.new(x: 1) }
  attempt { Point.new(x: 1, y: 2, z: 3) }
  attempt { Point.new(1, 2).with(y: 5) }
  attempt { Point.new(1, 2).with(z: 5) }
  attempt { Ordered.new(y: 1, x: 2).with(y: 3) }
  attempt { Ordered.new(1, 2).frozen? }
  attempt { [Defaulted.new(1), Defaulted.new(amount: "2").with(amount: 3)] }
  attempt { Odd.new(1, 2, 3, 4, 5).with(if: 0, __x: 9) }
  attempt { [Pair.new(1), Pair.new(values: 2), Pair.new(1, a: 2), Pair.new({ left: 1 })] }
  attempt { Pair.new(other: 2) }
  attempt { Pair.new(1, 2, 3) }
  attempt { [Named.new(right: 1), Named.new({ left: 1 }), Plain.new(left: 1)] }
  attempt { Named.new(1, 2) }
  attempt { { Point.new(1, [2]) => 1, Pair.new("a", 1.0) => 2 }.values_at(Point.new(1, [2]), Pair.new("a", 1.0), Pair.new("a", 1)) }
end

a = Pair.new(1)
b = Pair.new(1)
a.values = a
b.values = b
p a, a == b, a.eql?(b), a.hash == b.hash
