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

# `left <=> right`, as `right` answers it the other way round.
def Primitive.compare_inversely(left, right)
  Primitive.recursive(:compare_inversely, left, right) do |is_recursive|
    result = right <=> left if !is_recursive && Primitive.responds?(right, :<=>)
    -Primitive.order(result, left, right) unless result.nil?
  end
end

# The sign of what the block of a `bsearch` has answered, when that is not true, false or nil.
def Primitive.search_direction(answer)
  return Primitive.compare(answer, 0) if Numeric === answer

  raise TypeError, "wrong argument type #{Primitive.class_of(answer)} (must be numeric, true, false or nil)"
end

# An element of `to_h`, as a key and a value.
def Primitive.to_pair(element)
  pair = Array === element ? element : Primitive.try_convert(element, Array, :to_ary)
  raise TypeError, "wrong element type #{Primitive.class_of(element)} (expected array)" unless pair

  pair.size == 2 ? pair : raise(ArgumentError, "element has wrong array length (expected 2, was #{pair.size})")
end
