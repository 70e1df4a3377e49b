class Enumerator
  # What `Numeric#step` and `Range#step` give without a block.
  class ArithmeticSequence < Enumerator
    def self.__create(receiver, method, arguments, first, last, step, exclude_end)
      __new_instance.__set_call(receiver, method, arguments, nil, nil).__set_terms(first, last, step, exclude_end)
    end

    singleton_class.undef_method :new

    def self.allocate = Primitive.no_allocator(self)

    def begin = @begin
    def end = @end
    def step = @step
    def exclude_end? = @exclude_end

    def each(&block)
      return self unless block
      raise TypeError, "can't iterate from NilClass" if @begin.nil?

      Primitive.each_step(@begin, @end, @step, @exclude_end, &block)
      self
    end
    alias __each each

    def size = Primitive.step_count(@begin, @end, @step, @exclude_end)

    def first(count = (absent = true))
      return @begin.nil? || size == 0 ? nil : @begin if absent

      __take(count)
    end

    def last(count = (absent = true))
      raise RangeError, "cannot get the last element of endless arithmetic sequence" if @end.nil?

      length = size
      return length == 0 ? nil : __term(length - 1) if absent

      count = Primitive.to_long(count)
      raise ArgumentError, "negative array size" if count < 0

      ((count > length ? 0 : length - count)...length).map { |index| __term(index) }
    end

    def ==(other)
      ArithmeticSequence === other && Primitive.equal(@begin, other.begin) && Primitive.equal(@end, other.end) &&
        Primitive.equal(@step, other.step) && @exclude_end == other.exclude_end?
    end
    alias === ==
    alias eql? ==

    def hash = Primitive.hash_members(self, ArithmeticSequence, @begin, @end, @step, @exclude_end)

    def inspect
      receiver = Primitive.inspect(@receiver)
      "(#{Range === @receiver ? "(#{receiver})" : receiver}.#{@method}#{__describe_arguments(@arguments, nil)})"
    end
    alias to_s inspect

    def __set_terms(first, last, step, exclude_end)
      @begin = first
      @end = last
      @step = step
      @exclude_end = exclude_end
      self
    end

    def __term(index) = @begin + (@step * index)
    def __yields_singly? = __has_core?(:each)
  end
end
Primitive.expect_fields(Enumerator::ArithmeticSequence, 10)

# Yields the numbers from `value` to `last`, which may be nil, that are `step` apart.
def Primitive.each_step(value, last, step, exclude_end, &)
  if Float === value || Float === last || Float === step
    return Primitive.float_step(value, last, step, exclude_end, &)
  end

  descends = !last.nil? && step < 0
  until !last.nil? && ((descends ? value < last : value > last) || (exclude_end && value == last))
    yield value
    value += step
  end
end

def Primitive.step_count(first, last, step, exclude_end)
  return Float::INFINITY if last.nil? || step == 0

  if Float === first || Float === last || Float === step
    count = Primitive.float_step_count(Primitive.to_float(first), last.to_f, step.to_f, exclude_end)
    return count.infinite? ? count : count.to_i
  end
  steps = (last - first).div(step)
  return 0 if steps < 0

  exclude_end && first + (steps * step) == last ? steps : steps + 1
end
