# A seed of any size gives CRuby's numbers, for each kind of limit.
[0, 42, -42, 2**32, 2**40 + 5, 2**64, 2**100].each do |seed|
  random = Random.new(seed)
  p [random.rand, random.rand(10), random.rand(1), random.rand(2**32), random.rand(2**33 + 1), random.rand(10**30)]
  p [random.rand(2.5), random.rand(1.0..2.0), random.rand(1...9), random.rand(-1e308..1e308), random.bytes(7).bytes]
  p [random.dup.rand, Marshal.load(Marshal.dump(random)).rand, random.rand, [1, 2, 3, 4, 5].shuffle(random: random)]
  srand(seed)
  p [rand, rand(7), rand(1..6), rand(-5), Random.rand(3.0), Random.random_number(5), [1, 2, 3].sample]
end
