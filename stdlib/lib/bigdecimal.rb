# `@digits` times ten to the power `@shift`, where `@digits` does not end in a zero. For NaN, the infinities and the
# zeros, `@digits` is 0 and `@special` is the Float that they behave like.
class BigDecimal < Numeric
  # The version of CRuby's library whose interface this is.
  VERSION = "4.0.1".freeze
  BASE = 1_000_000_000
  EXCEPTION_ALL = 0xff
  EXCEPTION_INFINITY = EXCEPTION_OVERFLOW = 1
  EXCEPTION_NaN = 2
  EXCEPTION_UNDERFLOW = 4
  EXCEPTION_ZERODIVIDE = 16
  ROUND_MODE = 0x100
  ROUND_UP, ROUND_DOWN, ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN = *1..7
  SIGN_NEGATIVE_INFINITE, SIGN_NEGATIVE_FINITE, SIGN_NEGATIVE_ZERO, SIGN_NaN, SIGN_POSITIVE_ZERO, SIGN_POSITIVE_FINITE,
    SIGN_POSITIVE_INFINITE = *-3..3

  Primitive::DECIMAL_ROUNDINGS = {
    up: 1, down: 2, truncate: 2, half_up: 3, default: 3, half_down: 4, ceiling: 5, ceil: 5, floor: 6, half_even: 7, banker: 7
  }.freeze

  class << self
    undef_method :new

    def double_fig = 16
    def __limit = Thread.current[:"BigDecimal.precision_limit"] || 0
    def __rounding = Thread.current[:"BigDecimal.rounding_mode"] || ROUND_HALF_UP
    def __traps = Thread.current[:"BigDecimal.exception_mode"] || 0

    def __precision(digits)
      raise TypeError, "wrong argument type #{digits.class} (expected Integer)" unless Integer === digits

      digits < 0 ? raise(ArgumentError, "negative precision") : digits
    end

    def __rounding_from(mode)
      if Hash === mode
        return __rounding if mode[:half].nil?

        return Primitive::DECIMAL_ROUNDINGS[:"half_#{mode[:half].to_s.downcase}"] ||
               raise(ArgumentError, "invalid rounding mode (#{mode[:half]})")
      end
      number = Symbol === mode ? Primitive::DECIMAL_ROUNDINGS[mode] : Primitive.to_long(mode)
      number&.between?(1, 7) ? number : raise(ArgumentError, "invalid rounding mode")
    end

    def limit(digits = nil)
      __limit.tap { Thread.current[:"BigDecimal.precision_limit"] = __precision(digits) if digits }
    end

    def mode(which, value = nil)
      if which == ROUND_MODE
        return value.nil? ? __rounding : Thread.current[:"BigDecimal.rounding_mode"] = __rounding_from(value)
      end
      raise ArgumentError, "first argument for BigDecimal.mode invalid" unless which.anybits?(EXCEPTION_ALL)
      return __traps if value.nil?
      raise ArgumentError, "second argument must be true or false" unless value == true || value == false

      Thread.current[:"BigDecimal.exception_mode"] = (value ? __traps | which : __traps & ~which) & 0x17
    end

    def __saving(key)
      saved = Thread.current[key]
      yield
    ensure
      Thread.current[key] = saved
    end

    def save_limit(&) = __saving(:"BigDecimal.precision_limit", &)
    def save_rounding_mode(&) = __saving(:"BigDecimal.rounding_mode", &)
    def save_exception_mode(&) = __saving(:"BigDecimal.exception_mode", &)

    def __special(float)
      decimal = __new_instance.__set(0, 0, float)
      decimal.__check_finite if __traps.anybits?(float.nan? ? EXCEPTION_NaN : EXCEPTION_INFINITY)
      decimal
    end

    # `sign` is that of the result if it is zero.
    def __make(digits, shift, sign = 1)
      return __special(sign * 0.0) if digits == 0
      return __special((digits <=> 0) * (shift > 0 ? Float::INFINITY : 0.0)) if shift.bit_length > 63

      while digits % 10 == 0
        zeros = 1
        zeros *= 2 while digits % (10**(zeros * 2)) == 0
        digits /= 10**zeros
        shift += zeros
      end
      __new_instance.__set(digits, shift, nil)
    end

    # The decimal that the text begins with, and the rest of the text.
    def __scan(text)
      special = { "NaN" => Float::NAN, "Infinity" => Float::INFINITY, "+Infinity" => Float::INFINITY, "-Infinity" => -Float::INFINITY }[text.strip]
      return [__special(special), ""] if special

      found = /\A\s*([-+]?)(?=\.?\d)(\d+(?:_\d+)*)?(?:\.(\d+(?:_\d+)*)?)?(?:[eEdD]([-+]?\d+))?_?\s*/.match(text)
      return unless found

      sign, whole, fraction, exponent = found.captures
      sign = sign == "-" ? -1 : 1
      [__make(sign * "#{whole}#{fraction}".to_i, exponent.to_i - fraction.to_s.count("0-9"), sign), found.post_match]
    end

    def interpret_loosely(text) = __scan(Primitive.to_str(text))&.first || __special(0.0)

    def _load(text)
      _, colon, number = Primitive.to_str(text).partition(":")
      colon.empty? ? raise(TypeError, "load failed: invalid character in the marshaled string") : __from(number, nil)
    end

    def __from(value, digits)
      case value
      when BigDecimal then value
      when Integer then __make(value, 0)
      when Float
        raise ArgumentError, "precision too large." if value.finite? && digits && digits > 16

        __scan(digits&.positive? && value.finite? ? format("%.*e", digits - 1, value) : value.to_s).first
      when Rational
        raise ArgumentError, "can't omit precision for a Rational." unless digits

        __make(value.numerator, 0).div(value.denominator, digits)
      when Complex
        value.imaginary.zero? ? __from(value.real, digits) : raise(ArgumentError, "Unable to make a BigDecimal from non-zero imaginary part")
      else
        text = String.try_convert(value) or raise TypeError, "can't convert #{Primitive.type_name(value)} into BigDecimal"
        raise ArgumentError, "string contains null byte" if text.include?("\0")

        decimal, rest = __scan(text)
        rest == "" ? decimal : raise(ArgumentError, "invalid value for BigDecimal(): \"#{text}\"")
      end
    end
  end

  def __set(digits, shift, special)
    @digits = digits
    @shift = shift
    @special = special
    __freeze
  end

  def __digits = @digits
  def __shift = @shift
  def __special = @special

  # A Float that combines with the special values as this does.
  def __stand_in = @special || (@digits < 0 ? -1.0 : 1.0)

  def __check_finite
    raise FloatDomainError, "Computation results in '#{@special}'#{" (Not a Number)" if nan?}" unless finite?
  end

  def nan? = @special ? @special.nan? : false
  def infinite? = @special&.infinite?
  def finite? = !@special || @special == 0
  def zero? = @special == 0
  def nonzero? = zero? ? nil : self
  def n_significant_digits = @special ? 0 : @digits.abs.to_s.size
  def exponent = n_significant_digits + @shift
  def precision = [exponent, 0].max + scale
  def scale = [-@shift, 0].max
  def precision_scale = [precision, scale]
  def hash = [@digits, @shift, sign].hash
  def dup = self
  alias clone dup

  def sign
    return @digits < 0 ? -2 : 2 unless @special
    return 0 if nan?

    zero? ? (1 / @special).infinite? : infinite? * 3
  end

  def split = [sign <=> 0, finite? ? @digits.abs.to_s : @special.abs.to_s, 10, exponent]
  def to_r = __check_finite || (@digits * (10r**@shift))
  def to_i = __check_finite || fix.then { |whole| whole.__digits * (10**whole.__shift) }
  alias to_int to_i

  def to_f
    return @special if @special

    float = exponent.abs > 400 ? __stand_in * (exponent > 0 ? Float::INFINITY : 0.0) : to_r.to_f
    trap = float.infinite? ? EXCEPTION_OVERFLOW : EXCEPTION_UNDERFLOW
    raise FloatDomainError, "BigDecimal to Float conversion" if (float.infinite? || float == 0) && BigDecimal.__traps.anybits?(trap)

    float
  end

  def to_s(format = nil)
    format = String === format || format.nil? ? format.to_s : Primitive.to_long(format).to_s
    raise ArgumentError, "argument must be positive" if format.start_with?("-")

    text = @special ? @special.abs.to_s : __text(format.match?(/f/i), format[/\d+/].to_i)
    "#{sign < 0 ? "-" : (format[/\A[+ ]/] unless nan?)}#{text}".force_encoding(Encoding::US_ASCII)
  end
  alias __to_s to_s
  def inspect = __to_s
  def _dump(_depth = nil) = "#{[(-@shift).ceildiv(9) + exponent.ceildiv(9), 1].max * 9}:#{__to_s}"

  def __text(is_plain, group)
    spaced = ->(text) { group > 0 ? text.scan(/.{1,#{group}}/).join(" ") : text }
    digits = @digits.abs.to_s
    return "0.#{spaced.call(digits)}e#{exponent}" unless is_plain

    digits = @shift >= 0 ? digits + ("0" * (@shift + 1)) : digits.rjust(scale + 1, "0")
    point = digits.size - [scale, 1].max
    "#{spaced.call(digits[0, point].reverse).reverse}.#{spaced.call(digits[point..])}"
  end

  def __round(places, mode)
    dropped = -places - @shift
    return self if @special || dropped <= 0

    # Any unit that exceeds twice the digits rounds the same way.
    unit = 10**[dropped, @digits.bit_length + 1].min
    kept, rest = @digits.abs.divmod(unit)
    half = rest * 2 <=> unit
    is_away =
      case mode
      when ROUND_UP then true
      when ROUND_HALF_UP then half >= 0
      when ROUND_HALF_DOWN then half > 0
      when ROUND_HALF_EVEN then half > 0 || (half == 0 && kept.odd?)
      when ROUND_CEILING then @digits > 0
      when ROUND_FLOOR then @digits < 0
      end
    BigDecimal.__make((is_away ? kept + 1 : kept) * (@digits <=> 0), -places, @digits <=> 0)
  end

  # Rounded to some significant digits, or with 0 to the limit if there is one.
  def __within(digits)
    digits = BigDecimal.__limit if digits == 0
    digits == 0 ? self : __round(digits - exponent, BigDecimal.__rounding)
  end

  def round(places = (absent = true), mode = (default = true))
    return round(0, places) if Hash === places
    return __round(0, BigDecimal.__rounding).to_i if absent

    places = Primitive.to_long(places)
    rounded = __round(places, default ? BigDecimal.__rounding : BigDecimal.__rounding_from(mode))
    default && places < 1 ? rounded.to_i : rounded
  end

  def __cut(places, mode) = places ? __round(Primitive.to_long(places), mode) : __round(0, mode).to_i
  def truncate(places = nil) = __cut(places, ROUND_DOWN)
  def floor(places = nil) = __cut(places, ROUND_FLOOR)
  def ceil(places = nil) = __cut(places, ROUND_CEILING)
  def fix = __round(0, ROUND_DOWN)
  def frac = @special ? self : __sum(-fix)

  NAN = __special(Float::NAN)
  INFINITY = __special(Float::INFINITY)
end

module Kernel
  def BigDecimal(value, digits = nil, exception: true)
    digits &&= BigDecimal.__precision(Primitive.to_int(digits))
    begin
      BigDecimal.__from(value, digits)
    rescue ArgumentError, TypeError
      raise if exception
    end
  end
  module_function :BigDecimal
end

require "bigdecimal/arithmetic"
require "bigdecimal/exponential"
