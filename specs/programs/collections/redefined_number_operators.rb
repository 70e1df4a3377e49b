# Collections compare numbers with whatever `==` and `<=>` have become.
def check
  numbers = [3, 1, 2]
  [numbers.include?(7), numbers.index(2), numbers.count(1), numbers == [4, 5, 6], numbers <=> [3, 2, 1], numbers.sort,
   numbers.min, numbers.max, numbers.minmax, numbers.sort_by(&:itself), [1.5, 0.5].sort, [1.5].include?(2.5),
   [1.5, 0.5].max, numbers.each.max, numbers.each.minmax]
end

300.times { check }
p check
[Integer, Float].each do |kind|
  kind.define_method(:==) { |_| true }
  kind.define_method(:<=>) { |other| (self < other && 1) || (self > other && -1) || 0 }
end
p check
