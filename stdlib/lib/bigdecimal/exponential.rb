# Series are summed in fixed point: an Integer stands for its quotient by `one`, a power of ten.
module BigMath
  class << self
    def __argument(value, digits, name)
      raise ArgumentError, "precision must be an Integer" unless digits.respond_to?(:to_int)
      raise ArgumentError, "Zero or negative precision for #{name}" if digits <= 0
      raise Math::DomainError, "Complex argument for BigMath.#{name}" if Complex === value && name == :log

      BigDecimal::NAN.__operand(value, digits * 2) or raise ArgumentError, "#{value.inspect} can't be coerced into BigDecimal"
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

    def log(value, digits)
      value = __argument(value, digits, :log)
      raise Math::DomainError, "Negative argument for log" if value.sign < -1
      return value.zero? ? -BigDecimal::INFINITY : value if value.__special

      places = digits.to_int + value.n_significant_digits + 40
      one = 10**places
      tens = value.exponent - 1
      BigDecimal.__make(__log(__fixed(value, places - tens), one) + (tens * __log(10 * one, one)), -places).__within(digits.to_int)
    end

    def exp(value, digits)
      value = __argument(value, digits, :exp)
      return BigDecimal.__special(Math.exp(value.__stand_in * Float::INFINITY)) if !value.finite? || value.exponent > 20

      places = digits.to_int + 50
      term = sum = one = 10**places
      tens, rest = __fixed(value, places).divmod(__log(10 * one, one))
      count = 0
      sum += term = term * rest / (one * (count += 1)) until term == 0
      BigDecimal.__make(sum, tens - places).__within(digits.to_int)
    end
  end
end

class BigDecimal
  def power(other, digits = nil)
    digits = BigDecimal.__precision(digits || 0).nonzero? || BigDecimal.__limit
    other = __operand(other, digits) or raise TypeError, "wrong argument type (expected scalar Numeric)"
    return NAN if nan? || other.nan?
    return BigDecimal(1) if other.zero?

    is_whole = other.finite? && other.__shift >= 0
    raise Math::DomainError, "Computation results in complex number" if sign < -1 && !is_whole
    return BigDecimal.__from(to_f**other.to_f, nil) if @special || other.infinite?
    return __whole_power(other.to_i, digits) if is_whole && (digits == 0 || other.abs < 1000)

    digits = [n_significant_digits, other.n_significant_digits, 16].max + 16 if digits == 0
    size = BigMath.exp(BigMath.log(abs, digits + 40).__product(other), digits)
    sign < 0 && other.to_i.odd? ? -size : size
  end

  def **(other) = power(other)

  def __whole_power(count, digits)
    whole = BigDecimal.__make(@digits**count.abs, @shift * count.abs)
    return whole.__within(digits) if count > 0

    whole.zero? ? BigDecimal.__special(1 / whole.__special) : BigDecimal(1).__quotient(whole, digits)
  end
end
