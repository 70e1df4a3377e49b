# Short and long Arrays take different ways through `sort` and `sample`, with the same results.
random = Random.new(1)
11.times do |size|
  pairs = Array.new(size) { |index| [random.rand(4), index] }
  p pairs.sort { |a, b| (a[0] - b[0]) * 0.5 } == pairs.sort
end
[3, 11, 40, 500].product([3, 10, 11, 30]) do |size, count|
  p (0...size).to_a.sample(count, random: Random.new(size + count))
end
