# Sorting, summing and drawing give CRuby's results, ties and rounding included.
words = %w[pear fig apple kiwi plum yam melon date lime]
p(words.sort { |a, b| a.size <=> b.size })
p [1, 2, 3].permutation.map(&:sort).uniq, [1, 1.0, 0].sort, [2, 1.0, 1].sort
p words.sort, words.max(2), words.min(2), words.minmax
p [3, 1.5, 2**70, -1, 2r].sort, [[2, "b"], [1, "z"], [2, "a"], [1]].sort, [2.5, -0.5, 1e300].sort
p((1..50).to_a.sort { |a, b| ((a * 7) + b) % 3 - 1 }.sort == (1..50).to_a)
[[3, "a", 1], [1.0, Float::NAN], [nil, 1]].each do |mixed|
  mixed.sort
rescue ArgumentError => e
  puts e.message
end

p [0.1] * 10 == Array.new(10, 0.1), ([0.1] * 10).sum, [1, 2r, 0.1, 3].sum, [1e100, 1.0, -1e100].sum
p [Float::INFINITY, 1.0].sum, [Float::INFINITY, -Float::INFINITY].sum, [[1], [2]].sum([]), [1, 2].sum(0.5) { |n| n * n }

numbers = (1..30).to_a
p numbers.shuffle(random: Random.new(1)), numbers.sample(random: Random.new(2))
[0, 1, 2, 3, 7, 10, 11, 30, 40].each { |count| p numbers.sample(count, random: Random.new(count)) }
p (1..3000).to_a.sample(12, random: Random.new(3))

(0..3).each do |count|
  %i[combination permutation repeated_combination repeated_permutation].each do |name|
    choices = [1, 2, 3].send(name, count)
    puts "#{name} #{count}: #{choices.size} #{choices.map(&:join).join(" ")}"
  end
end
p [1, 2].product([3], [4, 5]), [1].product([])

%i[min max].each do |name|
  [0.0, Float::NAN, 1.0].send(name)
rescue ArgumentError => e
  puts e.message
end
