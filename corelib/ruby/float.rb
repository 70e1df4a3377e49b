# What Float can do in terms of its operators, which are primitives.
class Float
  INFINITY = 1.0 / 0.0
  NAN = (INFINITY * 0).abs
  EPSILON = 2.220446049250313e-16
  MAX = 1.7976931348623157e+308
  MIN = 2.2250738585072014e-308
  RADIX = 2
  MANT_DIG = 53
  DIG = 15
  MIN_EXP = -1021
  MAX_EXP = 1024
  MIN_10_EXP = -307
  MAX_10_EXP = 308

  class << self
    undef_method :new
  end

  def to_f = self
  def coerce(other) = [Primitive.float(other), self]
  def eql?(other) = Float === other && self == other

  def zero? = self == 0
  def positive? = self > 0.0
  def negative? = self < 0.0
  def nan? = abs >= 0.0 ? false : true
  def finite? = abs < INFINITY

  def infinite?
    return unless abs > MAX

    self < 0.0 ? -1 : 1
  end

  def arg
    return self if nan?

    __sign_bit? ? Math::PI : 0
  end
  alias angle arg
  alias phase arg

  def numerator = finite? ? to_r.numerator : self
  def denominator = finite? ? to_r.denominator : 1

  def to_r
    mantissa, exponent = __decompose
    exponent < 0 ? Primitive.rational(mantissa, 1 << -exponent) : Rational.__reduced(mantissa << exponent, 1)
  end

  def rationalize(tolerance = (precise = true))
    if Float === tolerance && self > 0 && self < INFINITY && self - tolerance != self + tolerance
      return Primitive.simplest_between(self - tolerance.abs, self + tolerance.abs)
    end
    return to_r.rationalize(tolerance) unless precise

    _, exponent = __decompose
    exponent < 0 && !zero? ? to_r.rationalize(Rational.__reduced(1, 2 << -exponent)) : to_r
  end
end
