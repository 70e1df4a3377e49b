# Counting from a number to a limit in equal strides.
class Numeric
  def step(limit = (no_limit = true), stride = (no_stride = true; 1), to: (no_to = true), by: (no_by = true), &block)
    unless Integer === self && Integer === limit && Integer === stride && no_to && no_by && block_given?
      return __step(no_limit ? [] : no_stride ? [limit] : [limit, stride], no_to, to, no_by, by, &block)
    end

    number = self
    if stride > 0
      while number <= limit
        yield number
        number += stride
      end
    else
      raise ArgumentError, "step can't be 0" if stride == 0

      while number >= limit
        yield number
        number += stride
      end
    end
    self
  end

  def __step(arguments, no_to, to, no_by, by, &block)
    raise ArgumentError, "to is given twice" unless no_to || arguments.empty?
    raise ArgumentError, "step is given twice" unless no_by || arguments.size < 2

    limit = no_to ? arguments[0] : to
    stride = no_by ? arguments[1] : by
    raise TypeError, "step must be numeric" if block_given? && arguments.size == 2 && Primitive.same?(stride, nil)

    stride = 1 if Primitive.same?(stride, nil)
    raise ArgumentError, "step can't be 0" if stride == 0
    return __step_enumerator(arguments, no_to, no_by, limit, stride) unless block_given?

    if Float === self || Float === limit || Float === stride
      limit ||= __descending?(stride) ? -Float::INFINITY : Float::INFINITY
      __descending?(stride) unless Numeric === stride
      Primitive.float_step(self, limit, stride, false, &block)
    else
      __step_by_adding(limit, stride, &block)
    end
    self
  end

  def __step_by_adding(limit, stride)
    descending = __descending?(stride)
    number = self
    until limit && (descending ? number < limit : number > limit)
      yield number
      number += stride
    end
  end

  def __descending?(stride)
    Primitive.order(nil, stride, 0) unless Primitive.responds?(stride, :>)
    !(stride > 0)
  end

  def __step_enumerator(arguments, no_to, no_by, limit, stride)
    keywords = {}
    keywords[:by] = stride unless no_by
    keywords[:to] = limit unless no_to
    if Numeric === stride && (Primitive.same?(limit, nil) || Numeric === limit)
      arguments << Hash.ruby2_keywords_hash(keywords) unless keywords.empty?
      Enumerator::ArithmeticSequence.__create(self, :step, arguments, self, limit, stride, false)
    else
      enum_for(:step, *arguments, **keywords) { __step_count(limit, stride) }
    end
  end

  def __step_count(limit, stride)
    descending = __descending?(stride)
    return Float::INFINITY unless limit

    (descending ? self < limit : self > limit) ? 0 : (limit - self).div(stride) + 1
  end
end

# Yields `from`, `from + stride` and so on as Floats. Each is computed afresh, so that errors do not add up.
def Primitive.float_step(from, to, stride, exclude_end)
  from = Primitive.to_float(from)
  stride = Primitive.to_float(stride)
  to = to ? Primitive.to_float(to) : (stride < 0 ? -Float::INFINITY : Float::INFINITY)
  count = Primitive.float_step_count(from, to, stride, exclude_end)
  if stride.infinite?
    yield from if count > 0
  else
    index = 0.0
    while index < count
      number = index * stride + from
      number = to if !exclude_end && (stride >= 0 ? to < number : number < to)
      yield number
      index += 1.0
    end
  end
  nil
end

# How many numbers `float_step` yields, as a Float. The arguments are Floats.
def Primitive.float_step_count(from, to, stride, exclude_end)
  return Float::INFINITY if stride == 0
  return (stride > 0 ? from <= to : from >= to) ? 1.0 : 0.0 if stride.infinite?

  strides = (to - from) / stride
  return 0.0 unless exclude_end ? strides > 0 : strides >= 0
  return strides if strides.infinite?

  error = (from.abs + to.abs + (to - from).abs) / stride.abs * Float::EPSILON
  error = 0.5 if error > 0.5
  last = exclude_end ? (strides < 1 ? 0 : (strides - error).floor) : (strides + error).floor
  following = (last + 1) * stride + from
  fits = from < to ? following < to : from > to && following > to
  fits ||= !exclude_end && from != to && following == to
  last + (fits ? 2.0 : 1.0)
end
