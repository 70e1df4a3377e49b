# Clones a Binding, and reads its implicit parameters: `it` and `_1` to `_9`.
class Binding
  class << self
    undef new
  end

  def clone = frozen? ? dup.freeze : dup

  def implicit_parameters = __implicit_parameters.keys

  def implicit_parameter_defined?(name) = __implicit_parameters.key?(__implicit_name(name))

  def implicit_parameter_get(name)
    __implicit_parameters.fetch(__implicit_name(name)) do |symbol|
      raise NameError.new("implicit parameter '#{symbol}' is not defined for #{inspect}", symbol, receiver: self)
    end
  end

  def __implicit_name(name)
    name = Primitive.to_sym(name)
    return name if name.match?(/\A(?:it|_[1-9])\z/)

    raise NameError.new("'#{name}' is not an implicit parameter", name, receiver: self)
  end
end
