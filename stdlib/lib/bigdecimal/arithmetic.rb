class BigDecimal
  def __operand(other, digits = 0)
    case other
    when BigDecimal then other
    when Integer then BigDecimal.__make(other, 0)
    when Float then BigDecimal.__from(other, nil)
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

  # A term far below the digits that are kept only tips the rounding, so a larger one does as well.
  def __rounded_sum(other, digits)
    return __sum(other).__within(digits) if digits == 0 || __special || other.__special

    small, large = exponent < other.exponent ? [self, other] : [other, self]
    floor = [large.__shift, large.exponent - digits].min - 3
    small = BigDecimal.__make(small.__digits <=> 0, floor) if small.exponent < floor
    large.__sum(small).__within(digits)
  end

  def __quotient(other, digits)
    if other.__special == 0 && !__special && BigDecimal.__traps.anybits?(EXCEPTION_ZERODIVIDE)
      raise FloatDomainError, "Divide by zero"
    end

    digits = __limited([precision, other.precision, 16].max + 16) if digits == 0
    __long_quotient(other, digits, BigDecimal.__rounding)
  end

  def __limited(digits) = (limit = BigDecimal.__limit) == 0 || limit > digits ? digits : limit

  def +@ = self
  def -@ = __special ? BigDecimal.__special(-__special) : BigDecimal.__make(-__digits, __shift)
  def abs = sign < 0 ? -self : self
  def +(other) = BigDecimal === other ? __sum(other).__within(0) : __with(other, :+) { |decimal| __sum(decimal).__within(0) }
  def -(other) = __with(other, :-) { |decimal| __sum(-decimal).__within(0) }
  def *(other) = BigDecimal === other ? __product(other).__within(0) : __with(other, :*) { |decimal| __product(decimal).__within(0) }
  def /(other) = BigDecimal === other ? __quotient(other, 0) : __with(other, :/) { |decimal| __quotient(decimal, 0) }
  def add(other, digits) = __precisely(other, :+, digits) { |decimal, count| __rounded_sum(decimal, count) }
  def sub(other, digits) = __precisely(other, :-, digits) { |decimal, count| __rounded_sum(-decimal, count) }
  def mult(other, digits) = __precisely(other, :*, digits) { |decimal, count| __product(decimal).__within(count) }
  def quo(other, digits = 0) = __precisely(other, :quo, digits) { |decimal, count| __quotient(decimal, count) }
  def div(other, digits = nil) = digits ? quo(other, digits) : __with(other, :div) { |decimal| __divmod(decimal)[0].to_i }
  def divmod(other) = __with(other, :divmod) { |decimal| __divmod(decimal).then { |whole, rest| [whole.to_i, rest] } }
  def %(other) = __with(other, :%) { |decimal| __divmod(decimal)[1] }
  alias modulo %
  def remainder(other) = __with(other, :remainder) { |decimal| abs.__divmod(decimal.abs)[1].then { |rest| sign < 0 && (zero? || !rest.zero?) ? -rest : rest } }

  def __divmod(other) = __plain_divmod(other) || __special_divmod(other)

  def __special_divmod(other)
    return [BigDecimal.__special(Float::NAN), NAN] if nan? || other.nan? || (infinite? && other.infinite?)
    raise ZeroDivisionError, "divided by 0" if other.zero?
    return [__product(other), NAN] if infinite?
    return [0, self] if zero?

    sign * other.sign < 0 ? [-1, other] : [0, self]
  end

  def sqrt(digits)
    digits = BigDecimal.__precision(digits).nonzero? || __limited(n_significant_digits + 16)
    raise FloatDomainError, "sqrt of 'NaN'(Not a Number)" if nan?
    raise FloatDomainError, "sqrt of negative value" if sign < -1
    return BigDecimal.__special(__special) if __special

    extra = (2 * digits) + 2 + (__shift % 2)
    square = __digits * (10**extra)
    root = Integer.sqrt(square)
    # A last digit stands for any remainder, so that rounding can tell a tie from a near one.
    BigDecimal.__make((root * 10) + (square <=> root * root), ((__shift - extra) / 2) - 1).__within(digits)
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
