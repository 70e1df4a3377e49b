# Orders modules by ancestry, and takes from Class the methods that suit only modules.
class Module
  singleton_class.undef_method :allocate

  def <=(other)
    raise TypeError, "compared with non class/module" unless Module === other
    return true if __inherits?(other)

    false if other.__inherits?(self)
  end

  def >=(other)
    raise TypeError, "compared with non class/module" unless Module === other
    return true if other.__inherits?(self)

    false if __inherits?(other)
  end

  alias __at_most <=
  alias __at_least >=

  def <(other) = Primitive.same?(self, other) ? false : __at_most(other)
  def >(other) = Primitive.same?(self, other) ? false : __at_least(other)

  def <=>(other)
    return 0 if Primitive.same?(self, other)
    return unless Module === other
    return -1 if __inherits?(other)

    1 if other.__inherits?(self)
  end

  def freeze = __freeze
end

class Class
  undef_method :module_function, :append_features, :prepend_features, :extend_object
end
