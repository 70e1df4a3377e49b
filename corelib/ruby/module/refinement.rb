class Refinement < Module
  undef_method :append_features, :prepend_features, :extend_object
end

class Class
  undef_method :refine
end
