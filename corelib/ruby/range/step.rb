# Range: walking through one in steps.
class Range
  def step(step = (absent = true), &block)
    return __step(:step, absent ? [] : [step], &block) if absent || !block

    index = @begin
    last = @end
    return __step(:step, [step], &block) unless Integer === index && Integer === last && Integer === step && step > 0

    last -= 1 if @exclude_end
    while index <= last
      yield index
      index += step
    end
    self
  end

  def %(other, &) = __step(:%, [other], &)

  def __step(name, arguments, &block)
    first = @begin
    last = @end
    is_text = String === first || Symbol === first
    if arguments.empty? && !(Numeric === first || is_text || (first.nil? && Numeric === last))
      raise ArgumentError, "step is required for non-numeric ranges"
    end

    step = arguments.empty? ? 1 : arguments[0]
    raise ArgumentError, "step can't be 0" if Numeric === first && Primitive.equal(step, 0)
    return __step_enumerator(name, arguments, step) unless block
    raise ArgumentError, "#step iteration for beginless ranges is meaningless" if first.nil?

    if Numeric === first && Numeric === step && (Numeric === last || last.nil?)
      Primitive.each_step(first, last, step, @exclude_end, &block)
    elsif is_text && Integer === step
      __every(step, &block)
    else
      __step_by_adding(step, &block)
    end
    self
  end

  def __step_enumerator(name, arguments, step)
    if Numeric === step && (Numeric === @begin ? Numeric === @end || @end.nil? : @begin.nil? && Numeric === @end)
      return Enumerator::ArithmeticSequence.__create(self, name, arguments, @begin, @end, step, @exclude_end)
    end
    raise ArgumentError, "#step for non-numeric beginless ranges is meaningless" if @begin.nil?

    enum_for(name, *arguments)
  end

  def __every(step)
    raise ArgumentError, "step can't be 0" if step == 0
    raise ArgumentError, "step can't be negative" if step < 0

    index = -1
    __each_successor { |element| yield element if (index += 1) % step == 0 }
  end

  def __step_by_adding(step)
    value = @begin
    while @end.nil?
      yield value
      value += step
    end
    order = direction = __compare(value, @end)
    return if direction != 0 && direction != __compare(value, value + step)

    while order == direction && order != 0
      yield value
      value += step
      order = __compare(value, @end)
    end
    yield value if order == 0 && !@exclude_end
  end
end
