# Random changes to Hashes of every size and kind of key, checked against lists of pairs.
Key = Struct.new(:id) do
  def hash = id % 3
end
POOLS = [
  %i[a b c d e f g],
  [*:a..:k, 1, 2, nil, true],
  [:a, :b, 1, "a", "b", 1.0, 2**70, [1, "a"], Key.new(1), Key.new(4)],
  (0...40).map { [it, "k#{it}", Key.new(it)][it % 3] }
].freeze

def find(model, key) = model.index { |other, _| other.eql?(key) }

def store(model, key, value)
  model[find(model, key) || model.size] = [key, value]
end

# Changes both, and gives the Hash to go on with.
def change(rng, hash, model, key, value)
  case rng.rand(24)
  when 0..3 then hash.delete(key) && model.delete_at(find(model, key))
  when 4 then hash.shift && model.shift
  when 5 then return hash.dup
  when 6 then return store(model, key, value) && hash.merge(key => value)
  when 7 then return store(model, :a, value) && hash.merge(a: value)
  when 8 then return { z: 1, y: 2 }.replace(hash)
  when 9 then return hash.slice(*model.reverse!.map(&:first))
  when 10 then hash.rehash
  when 11
    hash.each { |each_key, each_value| hash.delete(each_key) if each_value % 4 == 0 }
    model.reject! { |_, each_value| each_value % 4 == 0 }
  when 12 then hash.clear && model.clear if rng.rand(4).zero?
  else store(model, key, hash[key] = value)
  end
  hash
end

rng = Random.new(11)
POOLS.each do |pool|
  hash = { a: 1 }
  model = [[:a, 1]]
  faults = (1..300).count do |step|
    hash = change(rng, hash, model, pool[rng.rand(pool.size)], step)
    walked = []
    hash.each { |key, value| walked << [key, value] }
    wanted = pool[rng.rand(pool.size)]
    walked != model || hash.size != model.size || hash[wanted] != find(model, wanted)&.then { model[it][1] }
  end
  p faults, hash.values
end
