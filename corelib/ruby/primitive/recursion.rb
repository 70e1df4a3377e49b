# Yields whether this fiber is already inside a call for the same kind, object and other object.
def Primitive.recursive(kind, object, other = nil)
  return yield(true) unless Primitive.enter_recursion(kind, object, other)

  begin
    yield false
  ensure
    Primitive.leave_recursion(kind, object, other)
  end
end
