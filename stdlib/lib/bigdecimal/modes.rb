# The limit, the rounding and the exceptions that a fiber has chosen. `@has_modes` is set once any has chosen.
class BigDecimal
  EXCEPTION_ALL = 0xff
  EXCEPTION_INFINITY = EXCEPTION_OVERFLOW = 1
  EXCEPTION_NaN = 2
  EXCEPTION_UNDERFLOW = 4
  EXCEPTION_ZERODIVIDE = 16
  ROUND_MODE = 0x100
  ROUND_UP, ROUND_DOWN, ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN = *1..7

  Primitive::DECIMAL_ROUNDINGS = {
    up: 1, down: 2, truncate: 2, half_up: 3, default: 3, half_down: 4, ceiling: 5, ceil: 5, floor: 6, half_even: 7, banker: 7
  }.freeze

  class << self
    def __limit = (@has_modes && Thread.current[:"BigDecimal.precision_limit"]) || 0
    def __rounding = (@has_modes && Thread.current[:"BigDecimal.rounding_mode"]) || ROUND_HALF_UP
    def __traps = (@has_modes && Thread.current[:"BigDecimal.exception_mode"]) || 0

    def __choose(key, value)
      Primitive.cache_field(BigDecimal, :__has_modes, true)
      Thread.current[key] = value
    end

    def __precision(digits)
      digits = Primitive.to_int(digits)
      digits < 0 ? raise(ArgumentError, "negative precision") : digits
    end

    def __rounding_from(mode)
      if Hash === mode
        return BigDecimal.__rounding if mode[:half].nil?

        return Primitive::DECIMAL_ROUNDINGS[:"half_#{mode[:half].to_s.downcase}"] ||
               raise(ArgumentError, "invalid rounding mode (#{mode[:half]})")
      end
      number = Symbol === mode ? Primitive::DECIMAL_ROUNDINGS[mode] : Primitive.to_long(mode)
      number && number >= 1 && number <= 7 ? number : raise(ArgumentError, "invalid rounding mode#{" (#{mode})" if Symbol === mode}")
    end

    def limit(digits = nil)
      BigDecimal.__limit.tap { __choose(:"BigDecimal.precision_limit", __precision(digits)) if digits }
    end

    def mode(which, value = nil)
      which = Primitive.to_long(which)
      if which == ROUND_MODE
        return value.nil? ? BigDecimal.__rounding : __choose(:"BigDecimal.rounding_mode", __rounding_from(value))
      end
      raise TypeError, "first argument for BigDecimal.mode invalid" unless which.anybits?(EXCEPTION_ALL)
      return BigDecimal.__traps if value.nil?
      raise ArgumentError, "second argument must be true or false" unless value == true || value == false

      __choose(:"BigDecimal.exception_mode", (value ? BigDecimal.__traps | which : BigDecimal.__traps & ~which) & 0x17)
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
  end
end
