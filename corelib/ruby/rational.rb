# A fraction in lowest terms, with a positive denominator.
class Rational < Numeric
  class << self
    undef_method :new, :allocate

    def __reduced(numerator, denominator) = __new_instance.__fill(numerator, denominator)
  end

  def __fill(numerator, denominator)
    @numerator = numerator
    @denominator = denominator
    __freeze
  end

  def numerator = @numerator
  def denominator = @denominator

  def +(other)
    case other
    when Rational then other.__add(@numerator, @denominator)
    when Integer then Rational.__reduced(@numerator + other * @denominator, @denominator)
    when Float then to_f + other
    else Primitive.coerce_operation(self, :+, other)
    end
  end

  def -(other)
    case other
    when Rational then __add(-other.numerator, other.denominator)
    when Integer then Rational.__reduced(@numerator - other * @denominator, @denominator)
    when Float then to_f - other
    else Primitive.coerce_operation(self, :-, other)
    end
  end

  def *(other)
    case other
    when Rational then other.__multiply(@numerator, @denominator)
    when Integer then __multiply(other, 1)
    when Float then to_f * other
    else Primitive.coerce_operation(self, :*, other)
    end
  end

  def /(other)
    case other
    when Rational then __divide(other.numerator, other.denominator)
    when Integer then __divide(other, 1)
    when Float then to_f / other
    else Primitive.coerce_operation(self, :/, other)
    end
  end
  alias quo /

  # Only what the denominators share can cancel, which keeps the divisors small.
  def __add(numerator, denominator)
    shared = @denominator.gcd(denominator)
    rest = @denominator / shared
    sum = @numerator * (denominator / shared) + numerator * rest
    cancelled = sum.gcd(shared)
    Rational.__new_instance.__fill(sum / cancelled, rest * (denominator / cancelled))
  end

  def __multiply(numerator, denominator)
    first = @numerator.gcd(denominator)
    second = @denominator.gcd(numerator)
    Rational.__reduced(@numerator / first * (numerator / second), @denominator / second * (denominator / first))
  end

  def __divide(numerator, denominator)
    raise ZeroDivisionError, "divided by 0" if numerator == 0

    numerator < 0 ? __multiply(-denominator, -numerator) : __multiply(denominator, numerator)
  end

  def fdiv(other)
    return to_f / 0.0 if other == 0

    quotient = self / other
    Float === quotient ? quotient : quotient.to_f
  end

  def **(other)
    other = other.numerator if Rational === other && other.denominator == 1
    case other
    when Integer
      return Rational.__reduced(@numerator**other, @denominator**other) if other >= 0

      (Rational.__reduced(1, 1) / self)**-other
    when Rational
      return to_f**other unless @denominator == 1 && (@numerator == 0 || @numerator == 1)

      self**(other <=> 0)
    when Float then to_f**other
    else Numeric === other && (self == 1 || other == 0) ? self**0 : Primitive.coerce_operation(self, :**, other)
    end
  end

  def -@ = Rational.__reduced(-@numerator, @denominator)
  def abs = @numerator < 0 ? -self : self
  alias magnitude abs

  def positive? = @numerator > 0
  def negative? = @numerator < 0

  def <=>(other)
    case other
    when Rational then @numerator * other.denominator <=> other.numerator * @denominator
    when Integer then @numerator <=> other * @denominator
    when Float then to_f <=> other
    else Primitive.coerce_comparison(self, :<=>, other)
    end
  end

  def ==(other)
    case other
    when Rational then @numerator == other.numerator && @denominator == other.denominator
    when Integer then @denominator == 1 && @numerator == other
    when Float then (to_f <=> other) == 0
    else other == self ? true : false
    end
  end

  def hash = [Rational, @numerator, @denominator].hash

  def coerce(other)
    case other
    when Rational then [other, self]
    when Integer then [Rational.__reduced(other, 1), self]
    when Float then [other, to_f]
    when Complex
      Primitive.exact_zero?(other.imaginary) ? [Kernel.Rational(other.real), self] : [other, Primitive.complex(self, 0)]
    else raise TypeError, "#{Primitive.class_of(other)} can't be coerced into Rational"
    end
  end

  def floor(digits = (whole = true)) = whole ? @numerator / @denominator : __at_digits(digits, &:floor)
  def ceil(digits = (whole = true)) = whole ? -(-@numerator / @denominator) : __at_digits(digits, &:ceil)
  def truncate(digits = (whole = true)) = whole ? to_i : __at_digits(digits, &:to_i)

  def round(digits = (whole = true), half: nil)
    half = Primitive.rounding_mode(half)
    whole ? @numerator.__divide_rounding(@denominator, half) : __round(digits, half)
  end

  def __round(digits, half)
    __at_digits(digits) { |scaled| scaled.numerator.__divide_rounding(scaled.denominator, half) }
  end

  # Has the block make an Integer of this number with its point moved, then moves the point back.
  def __at_digits(digits)
    raise TypeError, "not an integer" unless Integer === digits

    scale = 10**digits.abs
    digits > 0 ? Primitive.rational(yield(self * scale), scale) : yield(self / scale) * scale
  end

  def rationalize(tolerance = (precise = true))
    return self if precise
    return -(-self).rationalize(tolerance) if negative?

    tolerance = tolerance.abs
    low = self - tolerance
    high = self + tolerance
    low == high ? self : Primitive.simplest_between(low, high)
  end

  def to_i = @numerator < 0 ? -(-@numerator / @denominator) : @numerator / @denominator
  def to_f = @numerator.fdiv(@denominator)
  def to_r = self
  def to_s = "#{@numerator}/#{@denominator}".force_encoding(Encoding::US_ASCII)
  def inspect = "(#{@numerator}/#{@denominator})".force_encoding(Encoding::US_ASCII)

  private def marshal_dump = [@numerator, @denominator]
end

# The Rational for two Integers.
def Primitive.rational(numerator, denominator)
  raise ZeroDivisionError, "divided by 0" if denominator == 0

  divisor = denominator < 0 ? -numerator.gcd(denominator) : numerator.gcd(denominator)
  Rational.__new_instance.__fill(numerator / divisor, denominator / divisor)
end

# The fraction with the smallest terms from `low` up to `high`: the start that their continued fractions share.
def Primitive.simplest_between(low, high)
  numerator = older_denominator = 1
  denominator = older_numerator = 0
  until (term = low.ceil) < high
    term -= 1
    numerator, older_numerator = term * numerator + older_numerator, numerator
    denominator, older_denominator = term * denominator + older_denominator, denominator
    low, high = Float === low ? [1 / (high - term), 1 / (low - term)] : [1.quo(high - term), 1.quo(low - term)]
  end
  Primitive.rational(term * numerator + older_numerator, term * denominator + older_denominator)
end
