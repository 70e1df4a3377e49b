# A pair of real numbers, each of any class.
class Complex < Numeric
  class << self
    undef_method :new, :allocate

    def rectangular(real, imaginary = 0) = __new_instance.__fill(__real_part(real), __real_part(imaginary))
    alias rect rectangular

    def polar(magnitude, angle = 0) = __polar(__real_part(magnitude), __real_part(angle))

    def __real_part(number)
      return number if Integer === number || Float === number
      return number.real if Complex === number && number.imaginary == 0
      raise TypeError, "not a real" unless Numeric === number && number.real?

      number
    end

    def __polar(magnitude, angle)
      return __new_instance.__fill(magnitude, 0.0) if magnitude == 0 || angle == 0
      return __new_instance.__fill(-magnitude, 0.0) if Math::PI.eql?(angle)
      return __new_instance.__fill(0.0, magnitude) if (Math::PI / 2).eql?(angle)

      __new_instance.__fill(magnitude * Math.cos(angle), magnitude * Math.sin(angle))
    end
  end

  undef_method :%, :<, :<=, :>, :>=, :between?, :clamp, :div, :divmod, :floor, :ceil, :modulo, :remainder, :round,
               :step, :truncate, :i, :positive?, :negative?

  def __fill(real, imaginary)
    @real = real
    @imaginary = imaginary
    __freeze
  end

  def __with(real, imaginary) = Primitive.class_of(self).__new_instance.__fill(real, imaginary)
  def __real?(other) = Numeric === other && other.real?

  I = __new_instance.__fill(0, 1)

  def real = @real
  def imaginary = @imaginary
  def rectangular = [@real, @imaginary]
  def polar = [abs, arg]
  def abs
    return Math.hypot(@real.to_f, @imaginary.to_f) unless @real == 0 || @imaginary == 0

    length = (@real == 0 ? @imaginary : @real).abs
    Float === @real || Float === @imaginary ? length.to_f : length
  end

  def abs2 = @real * @real + @imaginary * @imaginary
  def arg = Math.atan2(@imaginary.to_f, @real.to_f)
  def conjugate = __with(@real, -@imaginary)
  alias imag imaginary
  alias rect rectangular
  alias magnitude abs
  alias angle arg
  alias phase arg
  alias conj conjugate

  def real? = false
  def finite? = @real.finite? && @imaginary.finite?
  def infinite? = @real.infinite? || @imaginary.infinite? ? 1 : nil

  def denominator = @real.denominator.lcm(@imaginary.denominator)

  def numerator
    common = denominator
    __with(@real.numerator * (common / @real.denominator), @imaginary.numerator * (common / @imaginary.denominator))
  end

  def ==(other)
    return @real == other.real && @imaginary == other.imaginary ? true : false if Complex === other

    (__real?(other) ? @real == other && @imaginary == 0 : other == self) ? true : false
  end

  def eql?(other)
    Complex === other && Primitive.same?(@real.class, other.real.class) &&
      Primitive.same?(@imaginary.class, other.imaginary.class) && self == other
  end

  def hash = [Complex, @real, @imaginary].hash

  def <=>(other)
    return Primitive.coerce_comparison(self, :<=>, other) unless Numeric === other
    return unless @imaginary == 0
    return @real <=> other if other.real?

    @real <=> other.real if other.imaginary == 0
  end

  def coerce(other)
    return [__with(other, 0), self] if __real?(other)
    return [other, self] if Complex === other

    raise TypeError, "#{Primitive.class_of(other)} can't be coerced into #{Primitive.class_of(self)}"
  end

  def __sqrt
    imaginary = Math.sqrt((abs - @real) / 2.0)
    Primitive.complex(Math.sqrt((abs + @real) / 2.0), __below_axis? ? -imaginary : imaginary)
  end

  def __below_axis? = Float === @imaginary ? @imaginary.__sign_bit? : @imaginary < 0

  def to_c = self
  def to_i = __only_real("Integer").to_i
  def to_f = __only_real("Float").to_f
  def to_r = (Float === @imaginary && @imaginary.zero? ? @real : __only_real("Rational")).to_r
  def rationalize(*tolerance) = __only_real("Rational").rationalize(*tolerance)

  def __only_real(target)
    raise RangeError, "can't convert #{self} into #{target}" if Float === @imaginary || !(@imaginary == 0)

    @real
  end

  def to_s = __text(&:to_s).force_encoding(Encoding::US_ASCII)
  def inspect = "(#{__text(&:inspect)})".force_encoding(Encoding::US_ASCII)

  def __text
    text = "#{yield @real}#{__below_axis? ? "-" : "+"}#{yield @imaginary.abs}"
    text.getbyte(-1).between?(0x30, 0x39) ? "#{text}i" : "#{text}*i"
  end

  private def marshal_dump = [@real, @imaginary]
end

def Primitive.complex(real, imaginary) = Complex.__new_instance.__fill(real, imaginary)

# The number at `angle * PI`, with no rounding error on the imaginary axis.
def Primitive.complex_of_half_turns(magnitude, angle)
  turn = angle % 2
  return Primitive.complex(0.0, turn < 1 ? magnitude : -magnitude) if turn * 2 % 2 == 1

  Primitive.complex(magnitude * Math.cos(angle * Math::PI), magnitude * Math.sin(angle * Math::PI))
end
