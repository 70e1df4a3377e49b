# What every object answers, such as `inspect` and `tap`, and the conversions `Array`, `String` and `Hash`.
module Kernel
  def ===(other) = Primitive.equal(self, other)
  def !~(other) = self =~ other ? false : true
  def <=>(other) = Primitive.equal(self, other) ? 0 : nil
  def itself = self

  def tap
    yield self
    self
  end

  def then
    return to_enum(:then) { 1 } unless block_given?

    yield self
  end
  alias yield_self then

  def inspect
    names = Primitive.inspected_variables(self)
    head = Primitive.any_to_s(self)
    return head if names.empty?

    Primitive.recursive(:inspect, self) do |is_recursive|
      next "#{head.chop} ...>" if is_recursive

      "#{head.chop} #{names.map { |name| "#{name}=#{Primitive.inspect(Primitive.field(self, name))}" }.join(", ")}>"
    end
  end

  def instance_variables_to_inspect = nil
  private :instance_variables_to_inspect

  module_function

  def proc(&block) = Primitive.required_block(block)

  def Array(object)
    Primitive.try_convert(object, Array, :to_ary) || Primitive.try_convert(object, Array, :to_a) || [object]
  end

  def String(object) = Primitive.try_convert(object, String, :to_str) || Primitive.convert(object, String, :to_s)

  def Hash(object)
    return {} if Primitive.same?(object, nil)

    hash = Primitive.try_convert(object, Hash, :to_hash)
    return hash if hash
    return {} if Array === object && object.empty?

    raise TypeError, "can't convert #{Primitive.class_of(object)} into Hash"
  end
end

def Primitive.inspected_variables(object)
  chosen = Primitive.call_if_responds(object, :instance_variables_to_inspect, nil)
  return object.__instance_variables if Primitive.same?(chosen, nil)

  unless Array === chosen
    raise TypeError, "Expected #instance_variables_to_inspect to return an Array or nil, " \
                     "but it returned #{Primitive.class_of(chosen)}"
  end
  object.__instance_variables & chosen
end
