# The tests that `when`, `rescue` and `for` make, and other small steps of syntax.

def Primitive.any_case_equal?(patterns, subject)
  i = 0
  i += 1 until i >= patterns.size || patterns[i].__send__(:===, subject)
  i < patterns.size
end

def Primitive.any_truthy?(values)
  i = 0
  i += 1 until i >= values.size || values[i]
  i < values.size
end

def Primitive.rescues?(kind, exception)
  raise TypeError, "class or module required for rescue clause" unless Module === kind

  kind.__send__(:===, exception)
end

def Primitive.any_rescues?(kinds, exception)
  i = 0
  i += 1 until i >= kinds.size || Primitive.rescues?(kinds[i], exception)
  i < kinds.size
end

# What `for a, b in` takes apart.
def Primitive.sole_or_all(values) = values.size == 1 ? values[0] : values

def Primitive.imaginary_rational(*parts) = Primitive.complex(0, Primitive.rational(*parts))

def Primitive.warn_of_ignored_block(message) = ($VERBOSE || Warning[:strict_unused_block]) && Primitive.warn(message)
