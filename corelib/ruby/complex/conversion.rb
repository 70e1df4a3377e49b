# `Complex()` and `String#to_c`.
module Kernel
  def Complex(real, imaginary = (single = true; 0), exception: true)
    raises = Primitive.exception_option(exception)
    if (Integer === real || Float === real) && (Integer === imaginary || Float === imaginary)
      return Primitive.complex(real, imaginary)
    end

    Primitive.convert_to_complex(real, imaginary, single, raises)
  end

  module_function :Complex
end

class String
  def to_c = Primitive.complex_from_text(self, false) || Primitive.complex(0, 0)
end

class << Primitive
  def convert_to_complex(real, imaginary, single, raises)
    if NilClass === real || NilClass === imaginary
      return raises ? raise(TypeError, "can't convert nil into Complex") : nil
    end

    real = complex_operand(real, raises)
    imaginary = complex_operand(imaginary, raises)
    return if NilClass === real || NilClass === imaginary
    return real if Complex === real && exact_zero?(imaginary)
    return complex_from(real, raises) if single
    if Numeric === real && Numeric === imaginary && !(on_real_axis?(real) && on_real_axis?(imaginary))
      return real + imaginary * Complex::I
    end

    Complex.rectangular(real, imaginary) if raises || Integer === imaginary || Float === imaginary || Rational === imaginary
  end

  def exact_zero?(number) = (Integer === number || Rational === number) && number == 0
  def on_real_axis?(number) = Complex === number ? number.imaginary == 0 : number.real?

  def complex_operand(value, raises)
    if String === value
      text = value
      value = complex_from_text(text, true)
      invalid_complex(text) if raises && !value
    end
    Complex === value && exact_zero?(value.imaginary) ? value.real : value
  end

  def complex_from(value, raises)
    return value.real? ? complex(value, 0) : value if Numeric === value

    raises ? convert(value, Complex, :to_c) : unless_raising { convert(value, Complex, :to_c) }
  end

  def complex_from_text(text, strict)
    first, second, polar = parse_complex(text, strict)
    first && (polar ? Complex.__polar(first, second) : complex(first, second))
  end

  def invalid_complex(text)
    check_no_null_byte(text)
    raise ArgumentError, "invalid value for convert(): #{text.inspect}"
  end
end
