# Range: what lies within one.
class Range
  def ===(value)
    first = @begin
    last = @end
    if Integer === value && Integer === first && Integer === last
      return first <= value && (@exclude_end ? value < last : value <= last)
    end

    (first.nil? || __compare(first, value) <= 0) && (last.nil? || __compare(value, last) <= (@exclude_end ? -1 : 0))
  end
  alias __cover? ===

  def cover?(value) = Range === value ? __cover_range?(value) : __cover?(value)

  def include?(value)
    return __include_string?(value) if String === @begin && String === @end
    return __cover?(value) if Numeric === @begin || Numeric === @end || __linear?(@begin) || __linear?(@end)
    return true if @begin.nil? && @end.nil? && (Numeric === value || Time === value)
    raise TypeError, "cannot determine inclusion in beginless/endless ranges" if @begin.nil? || @end.nil?

    __each_element { |element| return true if Primitive.equal(element, value) }
    false
  end
  alias member? include?

  def overlap?(other)
    Primitive.check_type(other, Range)
    first = other.__begin
    return false if __ends_before?(first) || other.__ends_before?(@begin)

    if !@begin.nil? && !first.nil?
      return false if (@begin <=> first).nil?
    elsif @begin.nil? && first.nil? && !@end.nil? && !other.__end.nil?
      return false if (@end <=> other.__end).nil?
    end
    !__ends_before?(@begin) && !other.__ends_before?(first)
  end

  def bsearch(&block)
    return enum_for(:bsearch) if !block && (Numeric === @begin || Numeric === @end)

    first = @begin
    last = @end
    if Integer === first && Integer === last
      __bisect(first, @exclude_end ? last - 1 : last, &block)
    elsif (Float === first || Float === last) && (first.nil? || Numeric === first) && (last.nil? || Numeric === last)
      __bsearch_floats(&block)
    elsif Integer === first && last.nil?
      __bisect_outward(first, 1, &block)
    elsif first.nil? && Integer === last
      __bisect_outward(@exclude_end ? last - 1 : last, -1, &block)
    else
      raise TypeError, "can't do binary search for #{Primitive.class_of(first)}"
    end
  end

  def __ends_before?(value) = !value.nil? && !@end.nil? && __compare(value, @end) > (@exclude_end ? -1 : 0)

  def __linear?(bound) = !(String === bound) && (Time === bound || Primitive.responds?(bound, :to_int))

  def __include_string?(value)
    value = Primitive.try_convert(value, String, :to_str) unless String === value
    return false unless value

    if @begin.bytesize == 1 && @end.bytesize == 1 && @begin.ascii_only? && @end.ascii_only?
      byte = value.getbyte(0)
      return value.bytesize == 1 && byte >= @begin.getbyte(0) && byte <= @end.getbyte(0) - (@exclude_end ? 1 : 0)
    end

    @begin.upto(@end, @exclude_end) { |string| return true if string == value }
    false
  end

  def __cover_range?(other)
    first = other.__begin
    last = other.__end
    return false if (!@end.nil? && last.nil?) || (!@begin.nil? && first.nil?) || other.__ends_before?(first)
    return false unless first.nil? || __cover?(first)

    order = @end.nil? ? (last.nil? ? 0 : 1) : __compare(@end, last)
    return false if order == 2
    return order >= 0 if !@exclude_end && other.__exclude_end? ? order >= 0 : __exclude_end? == other.__exclude_end?
    return order > 0 if @exclude_end

    greatest = other.__max_if_any
    !greatest.nil? && (0..1).cover?(__compare(@end, greatest))
  end

  def __max_if_any
    max
  rescue TypeError
    nil
  end

  # The block answers as that of `bsearch` does.
  def __bisect(low, high)
    found = nil
    while low <= high
      middle = (low + high) >> 1
      answer = yield middle
      side = __bsearch_side(answer)
      return middle if side == 0

      found = middle if Primitive.same?(answer, true)
      side < 0 ? high = middle - 1 : low = middle + 1
    end
    found
  end

  # Doubles the distance from `start` in `direction` until the answer lies within it.
  def __bisect_outward(start, direction, &block)
    distance = direction
    distance *= 2 while (side = __bsearch_side(yield(start + distance))) == direction
    return start + distance if side == 0

    direction > 0 ? __bisect(start, start + distance, &block) : __bisect(start + distance, start, &block)
  end

  def __bsearch_floats
    low = Primitive.float_rank(@begin.nil? ? -Float::INFINITY : @begin)
    high = Primitive.float_rank(@end.nil? ? Float::INFINITY : @end)
    rank = __bisect(low, @exclude_end ? high - 1 : high) { |middle| yield Primitive.float_of_rank(middle) }
    rank && Primitive.float_of_rank(rank)
  end

  def __bsearch_side(answer)
    return 1 unless answer

    Primitive.same?(answer, true) ? -1 : Primitive.search_direction(answer)
  end
end
