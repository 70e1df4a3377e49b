# What a Hash takes for the same key, and how it holds up as keys come and go.
class Alias
  def initialize(target) = @target = target
  def hash = @target.hash
  def eql?(other) = @target.eql?(other)
end

plain = Object.new
keys = [1, 2**70, 1.5, :a, "a", nil, plain, [1, "b", [2.5]], [plain], [[[[[1]]]]], { a: [1] }]
table = keys.each_with_index.to_h
p(keys.map { |key| table[key] })
p(keys.map { |key| table[Alias.new(key)] })
p table[[1, "b", [2.5]]], table[[1.0, "b", [2.5]]], table[[[[[[1]]]]]], table[Object.new], { 0.0 => 1 }[-0.0]
p table[[Alias.new(1), "b", [2.5]]]

# A `hash` that is defined late counts from then on, inside an Array too.
point = Class.new
first = point.new
second = point.new
p({ [first] => 1 }[[second]])
point.define_method(:hash) { 7 }
point.define_method(:eql?) { |_other| true }
p({ [first] => 1 }[[second]], { first => 1 }[second])

cycle = []
cycle << cycle
p cycle.hash == [[cycle]].hash, { cycle => 1 }[[cycle]], cycle == [cycle], cycle <=> [cycle]

churn = (1..100).to_h { |number| [number, number] }
1000.times do |step|
  key = (step * 37) % 130
  churn.delete(key) ? churn[0] = step : churn[key] = step
  churn.shift if step % 9 == 0
end
p churn.size, churn.first(4), churn.values.sum, churn.dup == churn, churn.keys.all? { |key| churn.key?(key) }

churn.each_key { |key| churn.delete(key + 1) }
p churn.size
begin
  churn.each_key { |key| churn[-key - 1] = 0 }
rescue RuntimeError => e
  puts e.message
end
p churn.store(:after, 1)

def joined(key, value) = "#{key}=#{value}"
300.times { { a: 1 }.map { |key, _value| key } }
p({ a: 1, b: 2 }.map(&method(:joined)), { a: 1 }.map(&->(pair) { pair }), { a: 1 }.map(&:first))
