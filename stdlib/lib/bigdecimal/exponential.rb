class BigDecimal
  # The checks that the functions of `BigMath` share, those in the CRuby's `bigdecimal/math` included.
  module Internal
    def self.coerce_validate_prec(digits, name)
      digits = Primitive.to_int(digits)
      digits > 0 ? digits : raise(ArgumentError, "Zero or negative precision for #{name}")
    end

    def self.coerce_to_bigdecimal(value, digits, _name)
      return BigDecimal(value, [digits, 32].max) if Rational === value

      NAN.__operand(value) or raise ArgumentError, "#{value.inspect} can't be coerced into BigDecimal"
    end

    def self.infinity_computation_result = BigDecimal.__special(Float::INFINITY)
    def self.nan_computation_result = BigDecimal.__special(Float::NAN)
  end
end

# Series are summed in fixed point: an Integer stands for its quotient by `one`, a power of ten.
module BigMath
  class << self
    def __arguments(value, digits, name)
      digits = BigDecimal::Internal.coerce_validate_prec(digits, name)
      raise Math::DomainError, "Complex argument for BigMath.#{name}" if Complex === value && name == :log

      [BigDecimal::Internal.coerce_to_bigdecimal(value, digits * 2, name), digits]
    end

    def __fixed(decimal, places) = BigDecimal.__make(decimal.__digits, decimal.__shift + places).to_i

    # Twice the inverse hyperbolic tangent of (x - 1) / (x + 1), after roots have brought x close to 1.
    def __log(fixed, one)
      8.times { fixed = Integer.sqrt(fixed * one) }
      term = (fixed - one).abs * one / (fixed + one)
      square = term * term / one
      sum = 0
      1.step(by: 2) do |divisor|
        return sum * 512 * (fixed <=> one) if term == 0

        sum += term / divisor
        term = term * square / one
      end
    end
  end

  module_function

  def log(value, digits)
    value, digits = BigMath.__arguments(value, digits, :log)
    raise Math::DomainError, "Negative argument for log" if value.sign < -1
    return BigDecimal.__special(Math.log(value.__special.abs)) if value.__special

    places = digits + value.n_significant_digits + 40
    one = 10**places
    tens = value.exponent - 1
    sum = BigMath.__log(BigMath.__fixed(value, places - tens), one) + (tens * BigMath.__log(10 * one, one))
    BigDecimal.__make(sum, -places).__within(digits)
  end

  def exp(value, digits)
    value, digits = BigMath.__arguments(value, digits, :exp)
    return BigDecimal.__special(Math.exp(value.__stand_in * Float::INFINITY)) if !value.finite? || value.exponent > 20

    places = digits + 50
    term = sum = one = 10**places
    tens, rest = BigMath.__fixed(value, places).divmod(BigMath.__log(10 * one, one))
    count = 0
    sum += term = term * rest / (one * (count += 1)) until term == 0
    BigDecimal.__make(sum, tens - places).__within(digits)
  end
end

class BigDecimal
  def power(other, digits = 0)
    digits = BigDecimal.__precision(digits)
    other = __operand(other, digits) or raise TypeError, "wrong argument type (expected scalar Numeric)"
    return BigDecimal.__special(Float::NAN) if nan? || other.nan?
    return BigDecimal(1) if other.zero?

    is_whole = other.finite? && other.__shift >= 0
    direction = ((__special || self).abs <=> 1) * (other.sign <=> 0)
    raise Math::DomainError, "Computation results in complex number" if sign < -1 && !is_whole && (other.finite? || direction >= 0)

    is_negative = sign < 0 && is_whole && other.__shift == 0 && other.__digits.odd? && !(zero? && direction < 0)
    return BigDecimal(is_negative ? -1 : 1) if direction == 0
    return BigDecimal.__special((is_negative ? -1 : 1) * (direction > 0 ? Float::INFINITY : 0.0)) if __special || other.infinite?

    kept = digits.nonzero? || BigDecimal.__limit
    return __whole_power(other.to_i, kept) if is_whole && other.exponent < (kept == 0 ? 19 : 4)

    kept = __limited([n_significant_digits, other.n_significant_digits, 16].max + 16) if digits == 0
    size = BigMath.exp(BigMath.log(abs, kept + 40).__product(other), kept)
    is_negative ? -size : size
  end

  def **(other) = power(other)

  def __whole_power(count, digits)
    whole = BigDecimal.__make(__digits**count.abs, __shift * count.abs)
    count > 0 ? whole.__within(digits) : BigDecimal(1).__quotient(whole, digits)
  end
end
