# What Integer can do in terms of its operators, which are primitives.
class Integer
  class << self
    undef_method :new

    def try_convert(object) = Primitive.try_convert(object, Integer, :to_int)

    def sqrt(number)
      number = Primitive.to_int(number)
      Primitive.out_of_domain('"isqrt"') if number < 0
      Primitive.integer_sqrt(number)
    end
  end

  def times
    return __times_enumerator unless block_given?

    i = 0
    while i < self
      yield i
      i += 1
    end
    self
  end

  def upto(limit)
    return __upto_enumerator(limit) unless block_given?

    i = self
    until i > limit
      yield i
      i += 1
    end
    self
  end

  def downto(limit)
    return __downto_enumerator(limit) unless block_given?

    i = self
    until i < limit
      yield i
      i -= 1
    end
    self
  end

  def __times_enumerator = enum_for(:times) { self < 0 ? 0 : self }
  def __upto_enumerator(limit) = enum_for(:upto, limit) { __step_count(limit || __incomparable(limit), 1) }
  def __downto_enumerator(limit) = enum_for(:downto, limit) { __step_count(limit || __incomparable(limit), -1) }
  def __incomparable(other) = Primitive.order(nil, self, other)

  def zero? = self == 0
  def even? = self & 1 == 0
  def odd? = self & 1 == 1
  def integer? = true
  def succ = self + 1
  def pred = self - 1
  alias next succ

  def to_i = self
  def to_int = self
  def ord = self
  def numerator = self
  def denominator = 1
  def to_r = Rational.__reduced(self, 1)
  def rationalize(_tolerance = nil) = Rational.__reduced(self, 1)

  def coerce(other) = Integer === other ? [other, self] : [Primitive.float(other), to_f]

  def allbits?(mask)
    mask = Primitive.to_int(mask)
    self & mask == mask
  end

  def anybits?(mask) = self & Primitive.to_int(mask) != 0
  def nobits?(mask) = self & Primitive.to_int(mask) == 0

  def ceildiv(other) = -div(0 - other)

  def remainder(other)
    return __remainder(other) unless Integer === other

    self < 0 ? -(-self % other.abs) : self % other.abs
  end

  def lcm(other)
    divisor = gcd(other)
    divisor == 0 ? 0 : (self / divisor * other).abs
  end

  def gcdlcm(other) = [gcd(other), lcm(other)]

  def digits(radix = 10)
    radix = Primitive.to_int(radix)
    raise ArgumentError, radix < 0 ? "negative radix" : "invalid radix #{radix}" if radix < 2
    raise Math::DomainError, "out of domain" if self < 0
    return __digits(radix) if radix <= 0x3fff_ffff_ffff_ffff

    rest, digit = divmod(radix)
    digits = [digit]
    while rest > 0
      rest, digit = rest.divmod(radix)
      digits << digit
    end
    digits
  end

  def __reciprocal_power(exponent)
    power = self**exponent
    self == 1 || self == -1 ? power : Primitive.rational(1, power)
  end

  def __bit_field(start, length)
    bits = self >> start
    length < 0 ? bits : bits & ((1 << length) - 1)
  end

  def __bit_range(range)
    first = range.begin
    last = range.end
    if first.nil?
      return 0 if last >= 0 && __bit_field(0, range.exclude_end? ? last : last + 1) == 0

      raise ArgumentError, "The beginless range for Integer#[] results in infinity"
    end
    return self >> first if last.nil? || first > last

    __bit_field(first, range.exclude_end? ? last - first : last - first + 1)
  end
end
