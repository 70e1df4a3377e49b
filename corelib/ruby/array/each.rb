# Walking an Array, and making or changing one through a block. The block may change the Array, so its size is read
# afresh at each step.
class Array
  def each
    return enum_for(:each) { size } unless block_given?

    index = 0
    while index < size
      yield self[index]
      index += 1
    end
    self
  end
  alias __each each

  def each_index
    return enum_for(:each_index) { size } unless block_given?

    index = 0
    while index < size
      yield index
      index += 1
    end
    self
  end

  def reverse_each
    return enum_for(:reverse_each) { size } unless block_given?

    index = size
    while index > 0
      index -= 1
      yield self[index]
      index = size if index > size
    end
    self
  end

  def cycle(count = nil, &block)
    return enum_for(:cycle, *(count.nil? ? [] : [count])) { __cycle_size(count) } unless block_given?

    rounds = count.nil? ? nil : Primitive.to_long(count)
    __each(&block) until empty? || (rounds && (rounds -= 1) < 0)
    nil
  end

  def __cycle_size(count)
    return 0 if empty?

    count.nil? ? Float::INFINITY : size * [Primitive.to_long(count), 0].max
  end

  def map
    return enum_for(:map) { size } unless block_given?

    result = size > 4 ? __room : []
    index = 0
    while index < size
      result << yield(self[index])
      index += 1
    end
    result
  end
  alias collect map
  alias __map map

  def map!
    return enum_for(:map!) { size } unless block_given?

    Primitive.check_frozen(self)
    index = 0
    while index < size
      self[index] = yield(self[index])
      index += 1
    end
    self
  end
  alias collect! map!

  def fill(*arguments)
    return __fill(*arguments) unless block_given?

    index, stop = __span_to_fill(*arguments)
    while index < stop
      value = yield(index)
      break if index >= size

      self[index] = value
      index += 1
    end
    self
  end

  def zip(*others)
    count = size
    lists = others.__map { |other| Array === other ? other : __first_of(other, count) }
    result = block_given? ? nil : __room
    index = 0
    while index < (result ? count : size)
      row = lists.size == 1 ? [self[index], lists[0][index]] : lists.__map { |list| list[index] }.unshift(self[index])
      result ? result << row : yield(row)
      index += 1
    end
    result
  end

  def __first_of(source, count)
    array = Primitive.try_convert(source, Array, :to_ary)
    return array if array

    Primitive.check_each(source)
    taken = []
    source.each { |*values| break if (taken << (values.size > 1 ? values : values[0])).size >= count } if count > 0
    taken
  end
end
