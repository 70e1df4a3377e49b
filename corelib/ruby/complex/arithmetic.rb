# Complex's operators. They stay exact where the parts are.
class Complex
  def -@ = __with(-@real, -@imaginary)

  def +(other)
    return __with(__sum(@real, other.real), __sum(@imaginary, other.imaginary)) if Complex === other

    __real?(other) ? __with(__sum(@real, other), @imaginary) : Primitive.coerce_operation(self, :+, other)
  end

  # An exact zero leaves even the sign of -0.0 alone.
  def __sum(first, second) = Primitive.same?(first, 0) ? second : Primitive.same?(second, 0) ? first : first + second

  def -(other)
    return __with(@real - other.real, @imaginary - other.imaginary) if Complex === other

    __real?(other) ? __with(@real - other, @imaginary) : Primitive.coerce_operation(self, :-, other)
  end

  def *(other)
    if Complex === other
      __with(__product(@real, other.real) - __product(@imaginary, other.imaginary),
             __sum(__product(@real, other.imaginary), __product(@imaginary, other.real)))
    else
      __real?(other) ? __scaled(other) : Primitive.coerce_operation(self, :*, other)
    end
  end

  def __scaled(factor) = __with(@real * factor, @imaginary * factor)

  # Zero times an infinite part is zero, not NaN.
  def __product(first, second)
    return first.infinite? * 1.0 * second if Float === first && first.infinite? && second == 0
    return second.infinite? * 1.0 * first if Float === second && second.infinite? && first == 0

    first * second
  end

  def /(other) = __divide(other, :quo) { |dividend, divisor| __simplest(dividend.quo(divisor)) }
  alias quo /

  def fdiv(other) = __divide(other, :fdiv) { |dividend, divisor| dividend.fdiv(divisor) }

  def __simplest(number) = Rational === number && number.denominator == 1 ? number.numerator : number

  # Scaling by the ratio of the divisor's parts keeps the intermediate results from overflowing.
  def __divide(other, operator)
    unless Complex === other
      return Primitive.coerce_operation(self, operator, other) unless __real?(other)

      return __with(yield(@real, other), yield(@imaginary, other))
    end
    if other.real.abs > other.imaginary.abs
      ratio = other.imaginary.__send__(operator, other.real)
      scale = other.real * (1 + ratio * ratio)
      __with(yield(__sum(@real, @imaginary * ratio), scale), yield(@imaginary - @real * ratio, scale))
    else
      ratio = other.real.__send__(operator, other.imaginary)
      scale = other.imaginary * (1 + ratio * ratio)
      __with(yield(__sum(@real * ratio, @imaginary), scale), yield(@imaginary * ratio - @real, scale))
    end
  end

  def **(other)
    return __with(1, 0) if Numeric === other && !(Float === other) && other == 0

    other = __simplest(other)
    other = other.real if Complex === other && !(Float === other.imaginary) && other.imaginary == 0
    return __with(@real, @imaginary) if Primitive.same?(other, 1)
    return __with(0, 0) if self == 0 && Integer === other && other > 0
    return __power_along_octant(other) || __integer_power(other) if Integer === other
    return __complex_power(other) if Complex === other
    return Primitive.coerce_operation(self, :**, other) unless __real?(other)

    Primitive.class_of(self).__polar(abs**other, arg * other)
  end

  def __complex_power(exponent)
    logarithm = Math.log(abs)
    magnitude = Math.exp(exponent.real * logarithm - exponent.imaginary * arg)
    Primitive.class_of(self).__polar(magnitude, arg * exponent.real + exponent.imaginary * logarithm)
  end

  def __integer_power(exponent)
    return (Rational.__reduced(1, 1) / self)**-exponent if exponent < 0
    return Primitive.class_of(self).__polar(abs**exponent, arg * exponent) if exponent.bit_length > 62
    raise ArgumentError, "exponent is too large" if exponent > 0x3fff_ffff && !(Float === @real || Float === @imaginary)

    power = square = self
    exponent -= 1
    until exponent == 0
      power *= square if exponent.odd?
      exponent >>= 1
      square = square.__square unless exponent == 0
    end
    power
  end

  def __square = __with(@real * @real - @imaginary * @imaginary, 2 * @real * @imaginary)

  # A number on an axis or a diagonal has its powers on those too, so they need only one real power.
  def __power_along_octant(exponent)
    octant = if @imaginary == 0 then 0
             elsif @real == 0 then 2
             elsif @real == @imaginary then 1
             elsif @real == -@imaginary then 3
             end
    return unless octant

    side = octant == 0 ? @real : @imaginary
    octant += 4 if side < 0
    side = side.abs
    side = octant.even? ? side**exponent : (2 * side * side)**(exponent / 2) * (exponent.odd? ? side : 1)
    zero = Float === side ? 0.0 : 0
    by_octant = [side, side, zero, -side, -side, -side, zero, side]
    __with(by_octant[octant * exponent % 8], by_octant[(octant * exponent - 2) % 8])
  end
end
