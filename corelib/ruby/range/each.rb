# Range: walking through one, and what follows from its elements.
class Range
  def each(&block)
    return enum_for(:each) { size } unless block

    index = @begin
    last = @end
    return __each_successor(&block) unless Integer === index && Integer === last

    last -= 1 if @exclude_end
    while index <= last
      yield index
      index += 1
    end
    self
  end

  def reverse_each
    return enum_for(:reverse_each) { __reverse_size } unless block_given?

    first = @begin
    index = @end
    __cannot_iterate(index) if index.nil?
    return super unless Integer === index && (Integer === first || first.nil?)

    index -= 1 if @exclude_end
    while first.nil? || index >= first
      yield index
      index -= 1
    end
    self
  end

  def to_a
    raise RangeError, "cannot convert endless range to an array" if @end.nil?

    result = []
    result.__reset(@end - @begin) if Integer === @begin && Integer === @end && @end - @begin > 0xffff
    __each_element { |element| result << element }
    result
  end
  alias entries to_a

  def to_set(...)
    raise RangeError, "cannot convert endless range to a set" if @end.nil?

    super
  end

  def size
    first = @begin
    last = @end
    if Integer === first
      return Float::INFINITY if last.nil?
      return unless Numeric === last
      return Primitive.step_count(first, last, 1, @exclude_end) unless Integer === last

      count = @exclude_end ? last - first : last - first + 1
      return count < 0 ? 0 : count
    end
    __cannot_iterate(first) unless Primitive.responds?(first, :succ)
  end

  def count(*wanted)
    return super if block_given? || !wanted.empty?
    return Float::INFINITY if @begin.nil? || @end.nil?

    Integer === @begin && Integer === @end ? __size_of_integers : super
  end

  def sum(total = 0)
    return super if block_given? || !(Integer === @begin && Integer === @end && Integer === total)

    count = __size_of_integers
    total + (count * ((2 * @begin) + count - 1) / 2)
  end

  def first(count = (absent = true))
    raise RangeError, "cannot get the first element of beginless range" if @begin.nil?
    return @begin if absent

    count = Primitive.to_long(count)
    raise ArgumentError, "negative array size (or size too big)" if count < 0

    __cannot_iterate(@begin) unless Primitive.responds?(@begin, :succ)
    raise NoMemoryError, "failed to allocate memory" if @end.nil? && count > 0x7fff_ffff

    __take(count)
  end

  def last(count = (absent = true))
    raise RangeError, "cannot get the last element of endless range" if @end.nil?
    return @end if absent
    return to_a.last(count) unless Integer === @begin && Integer === @end && __has_core?(:each)

    count = Primitive.to_long(count)
    raise ArgumentError, "negative array size" if count < 0

    beyond = @exclude_end ? @end : @end + 1
    ((beyond - count < @begin ? @begin : beyond - count)...beyond).to_a
  end

  def min(count = (absent = true))
    raise RangeError, "cannot get the minimum of beginless range" if @begin.nil?

    if block_given?
      raise RangeError, "cannot get the minimum of endless range with custom comparison method" if @end.nil?

      return absent ? super() : super(count)
    end
    return first(count) unless absent

    @begin if @end.nil? || Primitive.compare(@begin, @end) < (@exclude_end ? 0 : 1)
  end

  def max(count = (absent = true))
    raise RangeError, "cannot get the maximum of endless range" if @end.nil?
    return __greatest if absent && !block_given? && (!@exclude_end || Numeric === @end)

    return __greatest_few(count) if !absent && !block_given? && (Integer === @end || @begin.nil?)
    raise RangeError, "cannot get the maximum of beginless range with custom comparison method" if @begin.nil?

    absent ? super() : super(count)
  end

  def minmax = block_given? ? super : [min, max]

  alias __size_of_integers size

  def __yields_singly? = __has_core?(:each)

  def __greatest
    order = @begin.nil? ? -1 : Primitive.compare(@begin, @end)
    return if order > 0
    return @end unless @exclude_end
    raise TypeError, "cannot exclude non Integer end value" unless Integer === @end
    return if order == 0
    raise TypeError, "cannot exclude end value with non Integer begin value" unless Integer === @begin || @begin.nil?

    @end - 1
  end

  def __greatest_few(count)
    count = Primitive.to_long(count)
    raise ArgumentError, "negative array size (or size too big)" if count < 0

    reverse_each.first(count)
  end

  def __each_successor(&block)
    value = @begin
    last = @end
    if Symbol === value && (Symbol === last || last.nil?)
      Range.new(value.to_s, last&.to_s, @exclude_end).each { |name| yield name.to_sym }
    elsif last.nil?
      __cannot_iterate(value) unless Primitive.responds?(value, :succ)
      value = value.dup if String === value
      while true
        following = value.succ if String === value
        yield value
        value = following || value.succ
      end
    elsif (string = Primitive.try_convert(value, String, :to_str))
      string.upto(last, @exclude_end, &block)
    else
      __cannot_iterate(value) unless Primitive.responds?(value, :succ)
      while (order = __compare(value, last)) < 0
        yield value
        value = value.succ
      end
      yield value if order == 0 && !@exclude_end
    end
    self
  end

  def __reverse_size
    __cannot_iterate(@end) if @end.nil?
    return Integer === @end ? Float::INFINITY : __cannot_iterate(@end) if @begin.nil?

    __cannot_iterate(@end) if Integer === @begin ? !(Numeric === @end) : !Primitive.responds?(@begin, :succ)
    __size_of_integers
  end

  def __cannot_iterate(bound) = raise(TypeError, "can't iterate from #{Primitive.class_of(bound)}")
end
