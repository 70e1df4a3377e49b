# `true` and `false`: their logical operators, and their texts, each of which is one frozen String.
class TrueClass
  singleton_class.undef_method :new

  def &(other) = other ? true : false
  def |(_other) = true
  def ^(other) = other ? false : true
  def to_s = Primitive::TRUE_TEXT
  alias inspect to_s
end

class FalseClass
  singleton_class.undef_method :new

  def &(_other) = false
  def |(other) = other ? true : false
  alias ^ |
  def to_s = Primitive::FALSE_TEXT
  alias inspect to_s
end

Primitive::TRUE_TEXT = Primitive.ascii_text("true").freeze
Primitive::FALSE_TEXT = Primitive.ascii_text("false").freeze
