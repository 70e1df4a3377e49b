class Refinement < Module
  undef_method :append_features, :prepend_features, :extend_object

  def include(*) = raise(TypeError, "Refinement#include has been removed")
  def prepend(*) = raise(TypeError, "Refinement#prepend has been removed")
end

class Class
  undef_method :refine
end
