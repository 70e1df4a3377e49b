class BigDecimal
  Primitive::DECIMAL_WORDS = {
    "NaN" => Float::NAN, "Infinity" => Float::INFINITY, "+Infinity" => Float::INFINITY, "-Infinity" => -Float::INFINITY
  }.freeze

  class << self
    undef_method :new
    def allocate = Primitive.no_allocator(self)

    def __special(float)
      decimal = __new_special(float)
      decimal.__check_finite if float != 0 && BigDecimal.__traps.anybits?(float.nan? ? EXCEPTION_NaN : EXCEPTION_INFINITY)
      decimal
    end

    def __out_of_range(sign, shift)
      return __special(sign * Float::INFINITY) if shift > 0
      raise FloatDomainError, "exponent underflow" if BigDecimal.__traps.anybits?(EXCEPTION_UNDERFLOW)

      __special(sign * 0.0)
    end

    # With `is_whole`, only space may follow the number.
    def __scan(text, is_whole)
      __scan_number(text, is_whole) || Primitive::DECIMAL_WORDS[text.b.strip]&.then { |float| __special(float) }
    end

    def interpret_loosely(text) = __scan(Primitive.to_str(text), false) || __special(0.0)

    def _load(text)
      size, colon, number = Primitive.to_str(text).partition(":")
      raise TypeError, "load failed: invalid character in the marshaled string" if colon.empty? || size.match?(/\D/)

      __from(number, nil)
    end

    def __from_float(float, digits)
      return __special(float) if float == 0 || !float.finite?
      raise ArgumentError, "precision too large." if digits && digits > 16
      return __scan(format("%.*e", digits - 1, float), true) if digits&.positive?

      decimal = __scan(float.to_s, true)
      decimal.__round(16 - decimal.exponent, ROUND_DOWN)
    end

    def __from(value, digits)
      case value
      when BigDecimal then value.__special ? __special(value.__special) && value : value
      when Integer then __make(value, 0)
      when Float then __from_float(value, digits)
      when Rational
        raise ArgumentError, "can't omit precision for a Rational." unless digits

        __make(value.numerator, 0).div(value.denominator, digits)
      when Complex
        value.imaginary.zero? ? __from(value.real, digits) : raise(ArgumentError, "Unable to make a BigDecimal from non-zero imaginary number")
      else
        text = String.try_convert(value) or raise TypeError, "can't convert #{Primitive.type_name(value)} into BigDecimal"
        __scan(text, true) or
          raise ArgumentError, Primitive.has_null_byte?(text) ? "string contains null byte" : "invalid value for BigDecimal(): \"#{text}\""
      end
    end
  end

  NAN = __special(Float::NAN)
  INFINITY = __special(Float::INFINITY)
end

module Kernel
  def BigDecimal(value, digits = nil, exception: true)
    BigDecimal.__from(value, digits.nil? ? nil : BigDecimal.__precision(digits))
  rescue ArgumentError, TypeError
    raise if exception
  end
  module_function :BigDecimal
end
