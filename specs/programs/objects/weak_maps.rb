# Weak maps keep what is alive through collections, and let the rest go.
kept = Array.new(50) { |index| "key #{index}" }
by_identity = ObjectSpace::WeakMap.new
by_equality = ObjectSpace::WeakKeyMap.new
kept.each_with_index do |key, index|
  by_identity[key] = key
  by_equality[key] = [index]
end
finalized = []
note = ->(id) { finalized << id }
2000.times do
  object = Object.new
  by_identity[object] = 1
  ObjectSpace.define_finalizer(object, note)
end
3.times { GC.start }

p kept.all? { |key| by_identity[key].equal?(key) }
p by_equality["key 7"], by_identity["key 7"], by_equality.getkey("key 7").equal?(kept[7])
p by_identity.size < 1000, finalized.size > 1000, finalized.uniq.size == finalized.size
