# What every number can do, given `coerce` and the operators.
class Numeric
  def coerce(other)
    return [other, self] if Primitive.same?(Primitive.class_of(other), Primitive.class_of(self))

    float = Primitive.float(self)
    [Primitive.float(other), float]
  end

  def +@ = self
  def dup = self

  def -@
    zero, number = Primitive.coerce(0, self)
    zero - number
  end

  def clone(freeze: true)
    return self if freeze.nil? || Primitive.same?(freeze, true)
    raise ArgumentError, "can't unfreeze #{Primitive.class_of(self)}" unless freeze

    raise ArgumentError, "unexpected value for freeze: #{Primitive.class_of(freeze)}"
  end

  def singleton_method_added(name) # rubocop:disable Lint/MissingSuper
    singleton_class.remove_method(name)
    raise TypeError, "can't define singleton method \"#{name}\" for #{Primitive.class_of(self)}"
  end

  def <=>(other) = Primitive.equal(self, other) ? 0 : nil

  def eql?(other)
    Primitive.same?(Primitive.class_of(self), Primitive.class_of(other)) && self == other ? true : false
  end

  def zero? = self == 0 ? true : false
  def nonzero? = zero? ? nil : self
  def positive? = self > 0 ? true : false
  def negative? = self < 0 ? true : false
  def integer? = false
  def finite? = true
  def infinite? = nil

  def abs = self < 0 ? -self : self
  alias magnitude abs

  def div(other)
    raise ZeroDivisionError, "divided by 0" if 0 == other

    (self / other).floor
  end

  def %(other) = self - other * div(other)
  alias modulo %

  def divmod(other) = [div(other), self % other]
  def fdiv(other) = Primitive.float(self) / other

  def quo(other)
    Float === other ? fdiv(other) : Primitive.convert(self, Rational, :to_r) / other
  end

  def remainder(other)
    number = self
    number, other = Primitive.coerce(self, other) unless Numeric === other
    modulus = number % other
    return modulus if modulus == 0
    return modulus unless (number < 0 && other > 0) || (number > 0 && other < 0)

    Float === other && other.infinite? ? number : modulus - other
  end
  alias __remainder remainder

  def to_int = to_i
  def floor(digits = 0) = Primitive.float(self).floor(digits)
  def ceil(digits = 0) = Primitive.float(self).ceil(digits)
  def truncate(digits = 0) = Primitive.float(self).truncate(digits)
  def round(digits = 0, half: nil) = Primitive.float(self).round(digits, half: half)

  def numerator = to_r.numerator
  def denominator = to_r.denominator

  def real? = true
  def real = self
  def imaginary = 0
  def conjugate = self
  def abs2 = self * self
  def arg = self < 0 ? Math::PI : 0
  def rectangular = [self, 0]
  def polar = [abs, arg]
  def to_c = Primitive.complex(self, 0)
  def i = Primitive.complex(0, self)
  alias imag imaginary
  alias conj conjugate
  alias angle arg
  alias phase arg
  alias rect rectangular
end
