# Seeded Integers of up to a few words, dense in carries and borrows, against a model and against algebraic laws.

# A model of Integer: two's complement in a fixed number of small limbs, lowest first.
class Limbs
  BITS = 16
  COUNT = 40
  MASK = 0xffff

  attr_reader :limbs

  def initialize(limbs)
    carry = 0
    @limbs = limbs.map do |limb|
      carry, limb = (limb + carry).divmod(MASK + 1)
      limb
    end
  end

  def negative? = limbs.last > MASK / 2
  def -@ = Limbs.new([1] + [0] * (COUNT - 1)) + ~self
  def ~ = Limbs.new(limbs.map { |limb| MASK - limb })
  def +(other) = pairwise(other, :+)
  def -(other) = pairwise(other, :-)
  def &(other) = pairwise(other, :&)
  def |(other) = pairwise(other, :|)
  def ^(other) = pairwise(other, :^)
  def pairwise(other, operator) = Limbs.new(limbs.zip(other.limbs).map { |a, b| a.send(operator, b) })

  def *(other)
    Limbs.new(Array.new(COUNT) { |place| (0..place).sum { |index| limbs[index] * other.limbs[place - index] } })
  end

  def bit(index) = index < 0 ? 0 : limbs.fetch(index / BITS, negative? ? MASK : 0)[index % BITS]

  def hex
    negative? ? "-#{(-self).hex}" : limbs.reverse.map { |limb| format("%04x", limb) }.join.sub(/\A0+(?=.)/, "")
  end
end

RANDOM = Random.new(2024)

def random_model
  edges = [0, 1, 0x3fff, 0x4000, 0x7fff, 0x8000, Limbs::MASK]
  limbs = Array.new([1, 4, 4, 5, 8, 9, 16].sample(random: RANDOM)) { edges[RANDOM.rand(10)] || RANDOM.rand(0x10000) }
  model = Limbs.new(limbs + [0] * (Limbs::COUNT - limbs.size))
  RANDOM.rand(2) == 0 ? model : -model
end

def model_properties(x, y, a, b)
  index = RANDOM.rand(300)
  operators = %i[+ - * & | ^].to_h { |operator| [operator, a.send(operator, b).to_s(16) == x.send(operator, y).hex] }
  operators.merge(
    negate: (-a).to_s(16) == (-x).hex,
    invert: (~a).to_s(16) == (~x).hex,
    order: (a < b) == (x - y).negative?,
    bit: a[index] == x.bit(index),
    shifted_bit: (a << 70)[index] == x.bit(index - 70) && (a >> 70)[index] == x.bit(index + 70)
  )
end

def laws(a, b)
  quotient, modulus = a.divmod(b)
  count = RANDOM.rand(200)
  radix = RANDOM.rand(2..36)
  root = Integer.sqrt(a.abs)
  {
    division: quotient * b + modulus == a && quotient == a / b && modulus == a % b,
    modulus: modulus.abs < b.abs && (modulus == 0 || modulus.negative? == b.negative?),
    remainder: a.remainder(b).abs == a.abs % b.abs,
    shifts: a << count == a * 2**count && a >> count == a / 2**count && a << -count == a >> count,
    power: a**3 == a * a * a && a.pow(5, b) == a**5 % b,
    gcd: a % a.gcd(b) == 0 && b % a.gcd(b) == 0 && a.gcd(b) * a.lcm(b) == (a * b).abs,
    root: root * root <= a.abs && a.abs < (root + 1)**2,
    text: a.to_s(radix).to_i(radix) == a && a.abs.digits.join.reverse == a.abs.to_s,
    length: [0, -1].include?(a >> a.bit_length) && ![0, -1].include?(b >> b.bit_length - 1) || b == -1,
    float: (a.to_f.to_i - a).abs <= a.abs >> 53 && (a <=> a.to_f) == (a <=> a.to_f.to_i),
    normal_form: (a + b - b).eql?(a) && (a + b - b).hash == a.hash && (a - a).equal?(0)
  }
end

held = Hash.new(0)
150.times do
  x = random_model
  y = random_model
  a = x.hex.to_i(16)
  b = y.hex.to_i(16)
  model_properties(x, y, a, b).merge(laws(a, b == 0 ? 1 : b)).each do |name, holds|
    holds ? held[name] += 1 : puts("#{name} fails for #{a} and #{b}")
  end
end
held.each { |name, count| puts "#{name} held #{count} times" }
