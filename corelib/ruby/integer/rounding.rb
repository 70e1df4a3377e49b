# Rounding an Integer to a multiple of a power of ten.
class Integer
  def floor(digits = 0)
    digits = Primitive.to_c_int(digits) unless Primitive.same?(digits, 0)
    return self if digits >= 0
    return 0 if self >= 0 && __vanishes?(digits)

    self - self % 10**-digits
  end

  def ceil(digits = 0) = -(-self).floor(digits)
  def truncate(digits = 0) = self < 0 ? ceil(digits) : floor(digits)

  def round(digits = (whole = true), half: nil)
    return self if whole
    unless half.nil? && Integer === digits && digits < 0 && digits > -18
      return __round(Primitive.to_c_int(digits), Primitive.rounding_mode(half))
    end

    unit = 10**-digits
    rounded = (abs + (unit >> 1)) / unit * unit
    self < 0 ? -rounded : rounded
  end

  def __round(digits, half)
    return self if digits >= 0
    return 0 if __vanishes?(digits)

    unit = 10**-digits
    __divide_rounding(unit, half) * unit
  end

  # The Integer nearest to `self / divisor`, for a positive divisor.
  def __divide_rounding(divisor, half)
    quotient, rest = abs.divmod(divisor)
    excess = rest * 2 <=> divisor
    quotient += 1 if excess > 0 || (excess == 0 && (half == :up || (half == :even && quotient.odd?)))
    self < 0 ? -quotient : quotient
  end

  # Whether this is far below the power of ten, which then need not be computed.
  def __vanishes?(digits) = -digits * 3 > bit_length + 1
end
