# Undefines what does not apply: a refinement cannot be mixed in, and a class cannot `refine`.
class Refinement < Module
  undef_method :append_features, :prepend_features, :extend_object
end

class Class
  undef_method :refine
end
