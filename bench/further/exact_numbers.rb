# Bernoulli numbers, exact linear algebra, digits of pi, partitions and primes, with Rational and big Integers.
def bernoulli(count)
  row = []
  (0..count).map do |m|
    row << Rational(1, m + 1)
    m.downto(1) { |j| row[j - 1] = j * (row[j - 1] - row[j]) }
    row.first
  end
end

def solve(matrix)
  matrix = matrix.map(&:dup)
  matrix.each_index do |pivot|
    lead = matrix[pivot][pivot]
    matrix[pivot].map! { |value| value / lead }
    matrix.each_with_index do |row, index|
      matrix[index] = row.zip(matrix[pivot]).map { |a, b| a - row[pivot] * b } unless index == pivot
    end
  end
  matrix.map(&:last)
end

def pi_digits
  return to_enum(__method__) unless block_given?

  q, r, t, k = 1, 180, 60, 2
  loop do
    factor = 3 * (3 * k + 1) * (3 * k + 2)
    digit = (q * (27 * k - 12) + 5 * r) / (5 * t)
    yield digit
    q, r, t, k = 10 * q * k * (2 * k - 1), 10 * factor * (q * (5 * k - 2) + r - digit * t), t * factor, k + 1
  end
end

def probably_prime?(number)
  twos = (0..).find { |bit| (number - 1)[bit] == 1 }
  [2, 3, 5, 7].all? do |base|
    value = base.pow((number - 1) >> twos, number)
    value == 1 || twos.times.any? { (value == number - 1).tap { value = value * value % number } }
  end
end

def continued_fraction(ratio)
  terms = []
  loop do
    whole, ratio = ratio.divmod(1)
    terms << whole
    break terms if ratio.zero?

    ratio = 1 / ratio
  end
end

puts bernoulli(400).last.denominator
hilbert = Array.new(36) { |i| Array.new(36) { |j| Rational(1, i + j + 1) } << 1r }
puts solve(hilbert).sum
puts pi_digits.first(2500).last(30).join

partitions = Hash.new do |memo, (total, largest)|
  next 1 if total.zero?
  next 0 if largest.zero?

  memo[[total, largest]] = memo[[total, largest - 1]] + memo[[total - largest, [largest, total - largest].min]]
end
puts (1..520).map { |total| partitions[[total, total]] }.last

puts (2**255 + 1).step(by: 2).lazy.select { |number| probably_prime?(number) }.first(12).map { _1 - 2**255 }.inspect
harmonic = (1..3000).sum { |k| Rational(1, k) }
puts harmonic.round(12).to_f, continued_fraction(harmonic).size
puts (1..6000).inject(:*).digits.sum, Integer.sqrt(2 * 10**6000).to_s[-20..]

balance = 250_000r
payments = (1..150_000).map do |month|
  interest = (balance * Rational(375, 120_000)).round(2, half: :even)
  balance += interest - Rational(78_125 + month % 3 - 1, 100)
  interest
end
puts format("%.2f %.2f", payments.sum, balance)
