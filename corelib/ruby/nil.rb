# The logical operators and conversions of `nil`.
class NilClass
  singleton_class.undef_method :new

  def &(_other) = false
  def |(other) = other ? true : false
  alias ^ |
  def =~(_other) = nil
  def to_a = []
  def to_h = {}
  def to_i = 0
  def to_f = 0.0
  def to_r = Rational(0, 1)
  def rationalize(_tolerance = nil) = Rational(0, 1)
  def to_c = Complex(0, 0)
  def to_s = Primitive::NIL_TEXT
  def inspect = Primitive.ascii_text("nil")
end

Primitive::NIL_TEXT = Primitive.ascii_text("").freeze
