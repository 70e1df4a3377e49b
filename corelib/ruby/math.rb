# The functions are primitives.
module Math
  class DomainError < StandardError; end

  PI = 3.141592653589793
  E = 2.718281828459045
end

def Primitive.out_of_domain(function)
  raise Math::DomainError, "Numerical argument is out of domain - #{function}"
end
