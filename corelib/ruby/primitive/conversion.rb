# Implicit conversions and comparisons. Each is a test that inlines, in front of a primitive.

def Primitive.convert(value, target, method) = target === value ? value : Primitive.coerce_to(value, target, method)

def Primitive.try_convert(value, target, method)
  target === value ? value : Primitive.try_coerce_to(value, target, method)
end

def Primitive.to_int(value) = Integer === value ? value : Primitive.coerce_to(value, Integer, :to_int)
def Primitive.to_str(value) = String === value ? value : Primitive.coerce_to(value, String, :to_str)
def Primitive.to_ary(value) = Array === value ? value : Primitive.coerce_to(value, Array, :to_ary)
def Primitive.to_hash(value) = Hash === value ? value : Primitive.coerce_to(value, Hash, :to_hash)
def Primitive.to_sym(value) = Symbol === value ? value : Primitive.coerce_to_symbol(value)
def Primitive.to_float(value) = Float === value ? value : Primitive.coerce_to_float(value)

def Primitive.to_long(value)
  return value if Integer === value && value <= 0x3fff_ffff_ffff_ffff && value >= -0x4000_0000_0000_0000

  Primitive.coerce_to_long(value)
end

def Primitive.to_s(value)
  return value if String === value

  text = value.__send__(:to_s)
  String === text ? text : Primitive.any_to_s(value)
end

def Primitive.class_of(value) = value.__class

# A plain call from the core would pass over operators that the program has redefined.
def Primitive.equal(left, right)
  Primitive.same?(left, right) || left.__send__(:==, right) ? true : false
end

def Primitive.compare(left, right)
  order = left.__send__(:<=>, right)
  Integer === order ? order <=> 0 : Primitive.order_of_result(order, left, right)
end

def Primitive.order(result, left, right)
  Integer === result ? result <=> 0 : Primitive.order_of_result(result, left, right)
end

def Primitive.check_frozen(value)
  Primitive.raise_frozen(value) if value.__frozen?
end
