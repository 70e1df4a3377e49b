# A Proc that the core library made stands in for one of CRuby's C blocks. `@method` is the Method that it calls.
class Proc
  def to_proc = self
  def arity = @method ? @method.arity : __arity
  def source_location = @method ? @method.source_location : __source_location

  def parameters(lambda: nil)
    return @method.parameters if @method
    return [[:req], [:rest]] if __symbol
    return [[:rest]] if __core? && __arity == -1

    __parameters(Primitive.same?(lambda, nil) ? __lambda? : lambda)
  end

  def binding
    return Primitive.binding_of(self) unless __core?
    raise ArgumentError, "Can't create Binding from C level Proc" unless @method&.source_location

    @method.receiver.instance_eval("binding", *@method.source_location)
  end

  def to_s
    place = __symbol ? "(&#{__symbol.inspect})" : source_location&.then { |path, line| " #{path}:#{line}" }
    "#{Primitive.any_to_s(self).chop}#{place}#{" (lambda)" if __lambda?}>".b
  end
  alias inspect to_s

  def ruby2_keywords
    Primitive.check_frozen(self)
    obstacle =
      if @method then "proc created from method"
      elsif __core? then "proc not defined in Ruby"
      elsif !__mark_ruby2_keywords then "proc accepts keywords or post arguments or proc does not accept argument splat"
      end
    Primitive.warn("Skipping set of ruby2_keywords flag for proc (#{obstacle})") if obstacle
    self
  end

  def >>(other) = Primitive.compose(self, Primitive.callable(other), __lambda?)
  def <<(other) = Primitive.compose(Primitive.callable(other), self, !(Proc === other) || other.__lambda?)

  def curry(count = nil)
    own = arity
    least = own < 0 ? -own - 1 : own
    count = Primitive.same?(count, nil) ? least : Primitive.to_long(count)
    __check_count(count, least) if __lambda? && count != least
    __curried([], count)
  end

  def __check_count(count, least)
    kinds = parameters.map(&:first)
    takes_options = !kinds.include?(:keyreq) && (kinds.include?(:key) || kinds.include?(:keyrest))
    most = least + kinds.count(:opt) + (takes_options ? 1 : 0) unless kinds.include?(:rest)
    return if count >= least && (!most || count <= most)

    expected = most == least ? least : "#{least}#{most ? "..#{most}" : "+"}"
    Primitive.wrong_count(count, expected)
  end

  def __curried(earlier, count)
    target = self
    return ->(*later) { target.__continue_curry(earlier + later, count) } if __lambda?

    proc { |*later| target.__continue_curry(earlier + later, count) }
  end

  def __continue_curry(arguments, count) = arguments.size < count ? __curried(arguments, count) : call(*arguments)

  def __stand_for(method)
    @method = method
    self
  end
end

def Primitive.callable(object)
  return object if Proc === object || Method === object || Primitive.responds?(object, :call, true)

  raise TypeError, "callable object is expected"
end

def Primitive.compose(first, second, is_lambda)
  composed =
    if is_lambda
      ->(*arguments, &block) { second.call(first.call(*arguments, &block)) }
    else
      proc { |*arguments, &block| second.call(first.call(*arguments, &block)) }
    end
  composed.__mark_ruby2_keywords
  composed
end
