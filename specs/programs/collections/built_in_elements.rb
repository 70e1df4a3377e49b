# Long collections of built-in values, which Rust searches, orders and adds up, with other objects among them.
class Anything
  def ==(_other) = true
  def inspect = "anything"
end

class Loose < String
  def ==(other) = casecmp?(other)
  def <=>(other) = casecmp(other)
end

def attempt
  yield
rescue ArgumentError, TypeError => e
  e.class
end

numbers = [5, 3, 9, 3, -7, 12, 0, 8, 4, 3, 11]
words = %w[pear fig apple kiwi fig plum lime date sloe yuzu]
lists = [numbers, numbers + [3.0, 6.0], [*numbers, Anything.new, 6], words, words.map(&:to_sym), [*words, Loose.new("NUT")],
         numbers.map { _1 / 4.0 }, numbers.map { _1 << 70 }, numbers.zip(words), [nil, *numbers]]
lists.product([3, 6, 6.0, 0.75, "fig", "nut", Loose.new("FIG"), :fig, 9 << 70, [3, "kiwi"], nil]) do |list, wanted|
  table = list.each_with_index.to_h { |value, index| [index, value] }.except(7)
  found = [list.index(wanted), list.rindex(wanted), list.count(wanted), list.include?(wanted), list.dup.delete(wanted)]
  p found + [table.key(wanted), table.value?(wanted), table.rassoc(wanted), table.to_a.rassoc(wanted)] if found[0] || table.rassoc(wanted)
end
p numbers.dup.tap { _1.delete(3) }, [*numbers.zip(words), [], 4, [77, 1]].assoc(77)

[*lists, [0.0, -0.0] * 5, [2**53 + 1, 2.0**53, 2**53 - 1, *numbers.map { _1 * 1e15 }, -2**62],
  numbers.map { [_1 & 1, [_1.to_s, 0.5]] }, numbers.map { [1] * (_1 % 3) }].each do |list|
  p [attempt { list.min }, attempt { list.max }, attempt { list.sort.first(3) unless list[0].eql?(0.0) }]
end
p attempt { [*numbers.zip(words), [3, 4]].sort }, attempt { [*numbers.map(&:to_f), Float::NAN].sort }
p %w[b C a D].map { Loose.new(_1) }.sort
p words.sort_by { [-_1.size, _1] }, words.tally, numbers.zip(numbers).tally.size, words.tally.keys.all?(&:frozen?)

p numbers.sum, numbers.sum(0.5), ([2**62 - 1] * 20).sum, ([-2**62] * 20).inject(:+), numbers.inject(1r, :+), numbers.inject(4, :+)
p ([0.1] * 10).sum, ([0.1] * 10).inject(:+), ([1e100, 1.0, -1e100] * 4).sum(2), [*[1.0] * 9, Float::INFINITY].sum, ([-0.0] * 10).sum

p (0..5).map { [*1..4].permutation(_1).to_a.join.sum }, [*1..4].permutation(2).to_a, [].permutation.to_a
p [*1..4].combination(3).to_a, [*1..3].repeated_combination(2).to_a, [1].combination(0).to_a
p [1, 2].product([3], [4, 5]), [1, 2].repeated_permutation(0).to_a

big = (1..40).to_h { [_1, (_1 if _1.odd?)] }
copy = big.dup
copy[41] = copy.delete(1)
p big.size, big[1], copy[41], copy.dup.shift, big.compact.size, big.invert.size, big.compact.compact!
p (Set[*1..30] & Set[*25..28]).to_a, (Set[1] | Set[2, 1]).to_a
p numbers.shuffle(random: Random.new(4)), [nil, *numbers, nil, false].compact, [1, nil].compact!, numbers.compact!
p numbers.min(3), words.max(4), numbers.max(0), numbers.max(20).size, (3**200).digits(36).first(9), (10**30).digits.sum
p [*1..60].sample(20, random: Random.new(4)), [*1..600].sample(12, random: Random.new(4))
