# `__digits` times ten to the power `__shift`, where `__digits` does not end in a zero. For NaN, the infinities and the
# zeros, `__digits` is 0 and `__special` is the Float that they behave like.
class BigDecimal < Numeric
  Primitive.attach_primitives(self)

  # The version of CRuby's library whose interface this is.
  VERSION = "4.0.1".freeze
  BASE = 1_000_000_000
  SIGN_NEGATIVE_INFINITE, SIGN_NEGATIVE_FINITE, SIGN_NEGATIVE_ZERO, SIGN_NaN, SIGN_POSITIVE_ZERO, SIGN_POSITIVE_FINITE,
    SIGN_POSITIVE_INFINITE = *-3..3

  def self.double_fig = 16

  def __check_finite
    raise FloatDomainError, "Computation results in '#{__special}'#{" (Not a Number)" if nan?}" unless finite?
  end

  def nan? = __stand_in.nan?
  def infinite? = __stand_in.infinite?
  def finite? = __stand_in.finite?
  def zero? = __stand_in == 0
  def nonzero? = zero? ? nil : self
  def precision_scale = [precision, scale]

  # CRuby stores digits in nines, counted from the point, and that shows in some results.
  def __stored_digits = [(-__shift).ceildiv(9) + exponent.ceildiv(9), 1].max * 9

  def hash = [__digits, __shift, sign].hash
  def dup = self
  alias clone dup

  def sign
    return __digits < 0 ? -2 : 2 unless __special
    return 0 if nan?

    zero? ? (1 / __special).infinite? : infinite? * 3
  end

  # For `bigdecimal/math`.
  def _decimal_shift(places) = __special ? BigDecimal.__special(__special) : BigDecimal.__make(__digits, __shift + Primitive.to_long(places))
end

require "bigdecimal/modes"
require "bigdecimal/creation"
require "bigdecimal/conversion"
require "bigdecimal/rounding"
require "bigdecimal/arithmetic"
require "bigdecimal/exponential"
