# Composes, curries and describes Method and UnboundMethod objects.
class Method
  singleton_class.undef_method :new

  def receiver = @receiver
  def curry(count = nil) = to_proc.curry(count)
  def >>(other) = Primitive.compose(self, Primitive.callable(other), true)
  def <<(other) = to_proc << other

  def to_proc
    method = self
    block = ->(*arguments, &given) { method.call(*arguments, &given) }
    block.__mark_ruby2_keywords
    block.__stand_for(method)
  end

  def inspect = Primitive.describe_method(self, __holder)
  alias to_s inspect

  # What comes before the name in `inspect`.
  def __holder
    owner = self.owner
    if owner.singleton_class?
      object = owner.attached_object
      return "#{Primitive.inspect(object)}." if Primitive.same?(object, @receiver)

      return "#{Primitive.inspect(@receiver)}(#{Primitive.inspect(object)})."
    end
    searched = Module === @receiver ? @class : Primitive.class_of(@receiver)
    Primitive.same?(searched, __origin) ? "#{searched.inspect}#" : "#{searched.inspect}(#{__origin.inspect})#"
  end
end

class UnboundMethod
  singleton_class.undef_method :new

  def inspect = Primitive.describe_method(self, "#{__origin.inspect}#")
  alias to_s inspect
end

def Primitive.describe_method(method, holder)
  original = "(#{method.original_name})" unless method.name == method.original_name
  place = method.source_location&.then { |path, line| " #{path}:#{line}" }
  parameters = method.parameters.map { |kind, name| Primitive.describe_parameter(kind, name) }.join(", ")
  "#<#{Primitive.class_of(method)}: #{holder}#{method.name}#{original}(#{parameters.sub("*, **, &") { "..." }})#{place}>"
end

def Primitive.describe_parameter(kind, name)
  case kind
  when :req then name || "_"
  when :opt then "#{name || "_"}=..."
  when :keyreq then "#{name}:"
  when :key then "#{name}: ..."
  when :rest then name == :* ? name : "*#{name}"
  when :keyrest then name == :** ? name : "**#{name}"
  when :block then name == :& ? name : "&#{name}"
  when :nokey then "**nil"
  end
end
