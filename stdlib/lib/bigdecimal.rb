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

  Primitive::DECIMAL_WORDS = {
    "NaN" => Float::NAN, "Infinity" => Float::INFINITY, "+Infinity" => Float::INFINITY, "-Infinity" => -Float::INFINITY
  }.freeze
  Primitive::DECIMAL_RANGE = 9_223_372_036_854_775_800 # The greatest exponent.

  class << self
    undef_method :new
    def allocate = raise(TypeError, "allocator undefined for #{self}")

    def double_fig = 16
    def __limit = Thread.current[:"BigDecimal.precision_limit"] || 0
    def __rounding = Thread.current[:"BigDecimal.rounding_mode"] || ROUND_HALF_UP
    def __traps = Thread.current[:"BigDecimal.exception_mode"] || 0

    def __precision(digits)
      digits = Primitive.to_int(digits)
      digits < 0 ? raise(ArgumentError, "negative precision") : digits
    end

    def __rounding_from(mode)
      if Hash === mode
        return __rounding if mode[:half].nil?

        return Primitive::DECIMAL_ROUNDINGS[:"half_#{mode[:half].to_s.downcase}"] ||
               raise(ArgumentError, "invalid rounding mode (#{mode[:half]})")
      end
      number = Symbol === mode ? Primitive::DECIMAL_ROUNDINGS[mode] : Primitive.to_long(mode)
      number && number >= 1 && number <= 7 ? number : raise(ArgumentError, "invalid rounding mode#{" (#{mode})" if Symbol === mode}")
    end

    def limit(digits = nil)
      __limit.tap { Thread.current[:"BigDecimal.precision_limit"] = __precision(digits) if digits }
    end

    def mode(which, value = nil)
      which = Primitive.to_long(which)
      if which == ROUND_MODE
        return value.nil? ? __rounding : Thread.current[:"BigDecimal.rounding_mode"] = __rounding_from(value)
      end
      raise TypeError, "first argument for BigDecimal.mode invalid" unless which.anybits?(EXCEPTION_ALL)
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
      decimal.__check_finite if float != 0 && __traps.anybits?(float.nan? ? EXCEPTION_NaN : EXCEPTION_INFINITY)
      decimal
    end

    # `sign` is that of the result if it is zero.
    def __make(digits, shift, sign = 1)
      return __special(sign * 0.0) if digits == 0

      if digits.bit_length < 63
        while digits % 10 == 0
          digits /= 10
          shift += 1
        end
      elsif digits.even?
        digits, zeros = Primitive.decimal_trim(digits)
        shift += zeros
      end
      shift.bit_length < 61 || __in_range?(digits, shift) ? __new_instance.__set(digits, shift, nil) : __out_of_range(digits <=> 0, shift)
    end

    def __in_range?(digits, shift) = shift.bit_length < 64 && shift + Primitive.decimal_length(digits) <= Primitive::DECIMAL_RANGE

    def __out_of_range(sign, shift)
      return __special(sign * Float::INFINITY) if shift > 0
      raise FloatDomainError, "exponent underflow" if __traps.anybits?(EXCEPTION_UNDERFLOW)

      __special(sign * 0.0)
    end

    # With `is_whole`, only space may follow the number.
    def __scan(text, is_whole)
      digits, shift, sign = Primitive.decimal_scan(text, is_whole)
      digits ? __make(digits, shift, sign) : Primitive::DECIMAL_WORDS[text.b.strip]&.then { |float| __special(float) }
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
  def n_significant_digits = @special ? 0 : Primitive.decimal_length(@digits)
  def exponent = n_significant_digits + @shift
  def precision = [exponent, 0].max + scale
  def scale = [-@shift, 0].max
  def precision_scale = [precision, scale]

  # CRuby stores digits in nines, counted from the point, and that shows in some results.
  def __stored_digits = [(-@shift).ceildiv(9) + exponent.ceildiv(9), 1].max * 9

  def hash = [@digits, @shift, sign].hash
  def dup = self
  alias clone dup

  def sign
    return @digits < 0 ? -2 : 2 unless @special
    return 0 if nan?

    zero? ? (1 / @special).infinite? : infinite? * 3
  end

  def split = [sign <=> 0, finite? ? @digits.abs.to_s : @special.abs.to_s, 10, exponent]
  def to_r = @special || @shift >= 0 ? __check_finite || (@digits * (10r**@shift)) : Primitive.rational(@digits, 10**-@shift)

  def to_i
    __check_finite
    return @digits * (10**@shift) if @shift >= 0

    -@shift > @digits.bit_length ? 0 : @digits.abs / (10**-@shift) * (@digits <=> 0)
  end
  alias to_int to_i

  def to_f
    return @special if @special

    return @digits.to_f / (10**-@shift) if @digits.bit_length < 54 && @shift.between?(-18, 0) # Both are exact.

    float = exponent.abs > 400 ? __stand_in * (exponent > 0 ? Float::INFINITY : 0.0) : __text("", false).to_f
    trap = float.infinite? ? EXCEPTION_OVERFLOW : EXCEPTION_UNDERFLOW
    raise FloatDomainError, "BigDecimal to Float conversion" if (float.infinite? || float == 0) && BigDecimal.__traps.anybits?(trap)

    float
  end

  def to_s(format = nil)
    return __text("", false) if format.nil?
    return __text("", true) if format == "F"

    format = String === format ? format : Primitive.to_long(format).then { |size| size > 0 ? size.to_s : raise(ArgumentError, "argument must be positive") }
    plus, group, plain = format.match(/\A([+ ]?)\s*(\d*)\s*(f)?/i).captures
    text = __text(plus, plain)
    return text if (group = group.to_i) == 0

    text.sub(/(\d+)\.(\d+)/) { "#{__grouped($1.reverse, group).reverse}.#{__grouped($2, group)}" }
  end

  def inspect = __text("", false)
  def _dump(_depth = nil) = "#{__stored_digits}:#{__text("", false)}".b
  def __grouped(digits, size) = size < digits.size ? digits.chars.each_slice(size).map(&:join).join(" ") : digits

  def __text(plus, is_plain)
    prefix = sign < 0 ? "-" : plus
    return Primitive.decimal_text(prefix, @digits, @shift, is_plain) unless @special

    "#{prefix unless nan?}#{@special.abs}".force_encoding(Encoding::US_ASCII)
  end

  def __round(places, mode)
    dropped = -places - @shift
    return self if @special || dropped <= 0

    # Any unit that exceeds twice the digits rounds the same way.
    dropped = @digits.bit_length + 1 if dropped > 18 && dropped > @digits.bit_length
    unit = 10**dropped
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
  
  def frac
    return self if @special

    @shift < 0 ? __sum(-fix) : BigDecimal.__special(__stand_in * 0.0)
  end

  # For `bigdecimal/math`.
  def _decimal_shift(places) = @special ? BigDecimal.__special(@special) : BigDecimal.__make(@digits, @shift + Primitive.to_long(places))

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

require "bigdecimal/arithmetic"
require "bigdecimal/exponential"
