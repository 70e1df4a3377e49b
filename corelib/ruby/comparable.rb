# The comparisons that follow from a class's `<=>`.
module Comparable
  def ==(other)
    return true if Primitive.same?(self, other)

    result = Primitive.recursive(:==, self, other) { |is_recursive| is_recursive ? nil : self <=> other }
    Primitive.same?(result, nil) ? false : Primitive.order(result, self, other) == 0
  end

  def <(other) = Primitive.compare(self, other) < 0
  def <=(other) = Primitive.compare(self, other) <= 0
  def >(other) = Primitive.compare(self, other) > 0
  def >=(other) = Primitive.compare(self, other) >= 0

  def between?(min, max) = Primitive.compare(self, min) >= 0 && Primitive.compare(self, max) <= 0

  def clamp(min, max = (absent = true))
    if Integer === self && Integer === min && Integer === max && min <= max
      return self < min ? min : (self > max ? max : self)
    end
    return __clamp(min, max) unless absent

    Primitive.check_type(min, Range)
    raise ArgumentError, "cannot clamp with an exclusive range" if min.exclude_end? && !Primitive.same?(min.end, nil)

    __clamp(min.begin, min.end)
  end

  def __clamp(min, max)
    has_min = !Primitive.same?(min, nil)
    has_max = !Primitive.same?(max, nil)
    if has_min && has_max && Primitive.compare(min, max) > 0
      raise ArgumentError, "min argument must be less than or equal to max argument"
    end

    if has_min
      order = Primitive.compare(self, min)
      return self if order == 0
      return min if order < 0
    end
    has_max && Primitive.compare(self, max) > 0 ? max : self
  end
end
