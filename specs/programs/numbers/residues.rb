# Modular powers on both sides of the word size, and the lengths of Complex numbers that lie on an axis.

edges = [0, 1, -1, 7, -7, 2**32 + 15, 2**62 - 1, -(2**62), 2**64 + 13]
edges.each do |base|
  p((edges - [0]).map { |divisor| [0, 1, 65_537, 2**62 - 1].sum { |exponent| base.pow(exponent, divisor) } })
end

p([[0, -4], [0.0, -4], [-3, 0], [-3r, 0], [-3r, 0.0], [0, 0], [3, 4]].map { |parts| Complex(*parts).abs })
