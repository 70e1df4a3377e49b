class BigDecimal
  def __operand(other, digits = 0)
    case other
    when BigDecimal then other
    when Integer, Float then BigDecimal.__from(other, nil)
    when Rational then BigDecimal.__from(other, [digits, __stored_digits, 32].max)
    end
  end

  def coerce(other) = [__operand(other) || raise(TypeError, "#{other.class} can't be coerced into BigDecimal"), self]

  # Yields the other number as a decimal, or has it coerce this one.
  def __with(other, operator, digits = 0)
    decimal = __operand(other, digits)
    return yield decimal if decimal
    raise TypeError, "#{Primitive.type_name(other)} can't be coerced into BigDecimal" unless other.respond_to?(:coerce)

    other.coerce(self).inject(operator)
  end

  def __precisely(other, operator, digits)
    digits = BigDecimal.__precision(digits)
    __with(other, operator, digits) { |decimal| yield decimal, digits }
  end

  def __aligned(shift) = @digits * (10**(@shift - shift))

  def __sum(other)
    return __special_sum(other) if @special || other.__special

    gap = @shift - other.__shift
    return BigDecimal.__make(@digits + other.__digits, @shift) if gap == 0
    return BigDecimal.__make(@digits + (other.__digits * (10**-gap)), @shift) if gap < 0

    BigDecimal.__make((@digits * (10**gap)) + other.__digits, @shift - gap)
  end

  def __special_sum(other)
    return other if zero? && !other.__special
    return self if other.zero? && !@special

    BigDecimal.__special(__stand_in + other.__stand_in)
  end

  # A term far below the digits that are kept only tips the rounding, so a larger one does as well.
  def __rounded_sum(other, digits)
    return __sum(other).__within(digits) if digits == 0 || @special || other.__special

    small, large = exponent < other.exponent ? [self, other] : [other, self]
    floor = [large.__shift, large.exponent - digits].min - 3
    small = BigDecimal.__make(small.__digits <=> 0, floor) if small.exponent < floor
    large.__sum(small).__within(digits)
  end

  def __product(other)
    return BigDecimal.__special(__stand_in * other.__stand_in) if @special || other.__special

    BigDecimal.__make(@digits * other.__digits, @shift + other.__shift)
  end

  def __quotient(other, digits)
    return __special_quotient(other) if @special || other.__special

    digits = __limited([precision, other.precision, 16].max + 16) if digits == 0
    extra = [digits + 1 + other.n_significant_digits - n_significant_digits, 0].max
    whole, rest = (@digits.abs * (10**extra)).divmod(other.__digits.abs)
    BigDecimal.__inexact(whole, rest, @shift - other.__shift - extra, (@digits <=> 0) * (other.__digits <=> 0)).__within(digits)
  end

  def __limited(digits) = BigDecimal.__limit.then { |limit| limit == 0 || limit > digits ? digits : limit }

  def __special_quotient(other)
    raise FloatDomainError, "Divide by zero" if other.zero? && !@special && BigDecimal.__traps.anybits?(EXCEPTION_ZERODIVIDE)

    BigDecimal.__special(__stand_in / other.__stand_in)
  end

  # A last digit stands for any remainder, so that rounding can tell a tie from a near one.
  def self.__inexact(whole, rest, shift, sign = 1) = __make(sign * ((whole * 10) + (rest <=> 0)), shift - 1)

  def +@ = self
  def -@ = @special ? BigDecimal.__special(-@special) : BigDecimal.__make(-@digits, @shift)
  def abs = sign < 0 ? -self : self
  def +(other) = BigDecimal === other ? __sum(other).__within(0) : __with(other, :+) { |decimal| __sum(decimal).__within(0) }
  def -(other) = __with(other, :-) { |decimal| __sum(-decimal).__within(0) }
  def *(other) = BigDecimal === other ? __product(other).__within(0) : __with(other, :*) { |decimal| __product(decimal).__within(0) }
  def /(other) = __with(other, :/) { |decimal| __quotient(decimal, 0) }
  def add(other, digits) = __precisely(other, :+, digits) { |decimal, count| __rounded_sum(decimal, count) }
  def sub(other, digits) = __precisely(other, :-, digits) { |decimal, count| __rounded_sum(-decimal, count) }
  def mult(other, digits) = __precisely(other, :*, digits) { |decimal, count| __product(decimal).__within(count) }
  def quo(other, digits = 0) = __precisely(other, :quo, digits) { |decimal, count| __quotient(decimal, count) }
  def div(other, digits = nil) = digits ? quo(other, digits) : __with(other, :div) { |decimal| __divmod(decimal)[0].to_i }
  def divmod(other) = __with(other, :divmod) { |decimal| __divmod(decimal).then { |whole, rest| [whole.to_i, rest] } }
  def %(other) = __with(other, :%) { |decimal| __divmod(decimal)[1] }
  alias modulo %
  def remainder(other) = __with(other, :remainder) { |decimal| abs.__divmod(decimal.abs)[1].then { |rest| sign < 0 && (zero? || !rest.zero?) ? -rest : rest } }

  def __divmod(other)
    return [BigDecimal.__special(Float::NAN), NAN] if nan? || other.nan? || (infinite? && other.infinite?)
    raise ZeroDivisionError, "divided by 0" if other.zero?
    return [__product(other), NAN] if infinite?
    return [BigDecimal(0), self] if zero?
    return sign * other.sign < 0 ? [BigDecimal(-1), other] : [BigDecimal(0), self] if other.infinite?

    shift = [@shift, other.__shift].min
    whole, rest = __aligned(shift).divmod(other.__aligned(shift))
    [BigDecimal.__make(whole, 0), BigDecimal.__make(rest, shift)]
  end

  def sqrt(digits)
    digits = BigDecimal.__precision(digits).nonzero? || __limited(n_significant_digits + 16)
    raise FloatDomainError, "sqrt of 'NaN'(Not a Number)" if nan?
    raise FloatDomainError, "sqrt of negative value" if sign < -1
    return BigDecimal.__special(@special) if @special

    extra = (2 * digits) + 2 + (@shift % 2)
    square = @digits * (10**extra)
    root = Integer.sqrt(square)
    BigDecimal.__inexact(root, square - (root * root), (@shift - extra) / 2).__within(digits)
  end

  def __order(other)
    return __stand_in <=> other.__stand_in if @special || other.__special

    gap = @shift - other.__shift
    return @digits <=> other.__digits if gap == 0 || (@digits < 0) != (other.__digits < 0)
    return (exponent <=> other.exponent) * (@digits <=> 0) if gap.abs > 32 && exponent != other.exponent

    gap > 0 ? @digits * (10**gap) <=> other.__digits : @digits <=> other.__digits * (10**-gap)
  end

  def __relate(other, operator)
    decimal = __operand(other)
    return __order(decimal)&.__send__(operator, 0) if decimal

    other.respond_to?(:coerce) ? other.coerce(self).inject(operator) : yield
  end

  def __compare(other, operator)
    __relate(other, operator) { raise ArgumentError, "comparison of BigDecimal with #{Primitive.type_name(other)} failed" } || false
  end

  def <=>(other) = __relate(other, :<=>) { nil }
  def ==(other) = __relate(other, :==) { false } ? true : false
  alias === ==
  alias eql? ==
  def <(other) = __compare(other, :<)
  def <=(other) = __compare(other, :<=)
  def >(other) = __compare(other, :>)
  def >=(other) = __compare(other, :>=)
end
