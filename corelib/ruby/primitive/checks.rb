# Checks of arguments that many classes make, with CRuby's messages.

# Gives the value if it is an instance of `type`. Nothing is converted.
def Primitive.check_type(value, type, expected = type)
  type === value ? value : raise(TypeError, "wrong argument type #{Primitive.type_name(value)} (expected #{expected})")
end

def Primitive.check_frozen(value)
  Primitive.raise_frozen(value) if value.__frozen?
end

def Primitive.check_same_class(copy, original)
  return if Primitive.same?(Primitive.class_of(copy), Primitive.class_of(original))

  raise TypeError, "initialize_copy should take same class object"
end

def Primitive.check_each(value)
  return if Primitive.responds?(value, :each)

  raise TypeError, "wrong argument type #{Primitive.class_of(value)} (must respond to :each)"
end

def Primitive.check_no_null_byte(text) = Primitive.has_null_byte?(text) ? raise(ArgumentError, "string contains null byte") : text
def Primitive.required_block(block) = block || raise(ArgumentError, "tried to create Proc object without a block")
def Primitive.wrong_count(given, expected) = raise(ArgumentError, "wrong number of arguments (given #{given}, expected #{expected})")
def Primitive.no_allocator(type) = raise(TypeError, "allocator undefined for #{type}")
