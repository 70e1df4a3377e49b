# `Rational()` and `String#to_r`.
module Kernel
  def Rational(numerator, denominator = (single = true; 1), exception: true)
    raises = Primitive.same?(exception, true) || Primitive.exception_option(exception)
    return Primitive.rational(numerator, denominator) if Integer === numerator && Integer === denominator

    Primitive.convert_to_rational(numerator, denominator, single, raises)
  end

  module_function :Rational
end

class String
  def to_r = Primitive.parse_rational(self, false) || Rational.__reduced(0, 1)
end

class << Primitive
  def convert_to_rational(numerator, denominator, single, raises)
    if NilClass === numerator || NilClass === denominator
      return raises ? raise(TypeError, "can't convert nil into Rational") : nil
    end

    numerator = rational_operand(numerator, raises) or return
    return rational_from(numerator, raises) if single

    denominator = rational_operand(denominator, raises) or return
    numerator = rational_from(numerator, raises) unless Numeric === numerator
    denominator = rational_from(denominator, raises) unless Numeric === denominator
    return unless numerator && denominator

    (unless_raising { try_convert(numerator, Rational, :to_r) } || numerator) / denominator
  end

  # What an argument stands for, short of calling `to_r` on an unknown class. Bad text gives nil unless it `raises`.
  def rational_operand(value, raises)
    value = value.real if Complex === value && exact_zero?(value.imaginary)
    return value.to_r if Float === value
    return value if Numeric === value

    value = unless_raising { try_convert(value, Integer, :to_int) } || try_convert(value, String, :to_str) || value
    return value unless String === value
    return unless_raising { parse_rational(value, true) } unless raises

    parse_rational(value, true) || raise(ArgumentError, "invalid value for convert(): #{value.inspect}")
  end

  def rational_from(value, raises)
    raises ? convert(value, Rational, :to_r) : unless_raising { convert(value, Rational, :to_r) }
  end

  # `numerator / denominator * 10**exponent`.
  def scaled_rational(numerator, denominator, exponent)
    return rational(0, denominator) if numerator == 0

    exponent < 0 ? rational(numerator, denominator * 10**-exponent) : rational(numerator * 10**exponent, denominator)
  end
end
