# Enumerable: the methods that gather elements into groups.
module Enumerable
  def partition
    return enum_for(:partition) { __size } unless block_given?

    chosen = []
    others = []
    __each_element do |element|
      (yield(element) ? chosen : others) << element
      nil
    end
    [chosen, others]
  end

  def group_by
    return enum_for(:group_by) { __size } unless block_given?

    groups = {}
    __each_element do |element|
      key = yield element
      group = groups[key]
      group ? group << element : groups[key] = [element]
      nil
    end
    groups
  end

  def each_slice(length)
    length = Primitive.to_long(length)
    raise ArgumentError, "invalid slice size" if length <= 0
    return enum_for(:each_slice, length) { __slice_count(length) } unless block_given?

    slice = []
    __each_element do |element|
      slice << element
      next if slice.size < length

      full = slice
      slice = []
      yield full
    end
    yield slice unless slice.empty?
    self
  end

  def each_cons(length)
    length = Primitive.to_long(length)
    raise ArgumentError, "invalid size" if length <= 0
    return enum_for(:each_cons, length) { __window_count(length) } unless block_given?

    if length == 2
      __each_neighbours { |first, second| yield [first, second] }
    else
      window = []
      __each_element do |element|
        window.shift if window.size == length
        window << element
        yield window[0, length] if window.size == length
      end
    end
    self
  end

  def chunk(&block)
    return enum_for(:chunk) { __size } unless block

    Enumerator.new do |yielder|
      key = group = nil
      __each_element do |element|
        next_key = block.call(element)
        drops = Primitive.chunk_separator?(next_key)
        if group && !drops && !Primitive.same?(next_key, :_alone) && Primitive.equal(key, next_key)
          group << element
        else
          yielder << [key, group] if group
          key = next_key
          group = drops ? nil : [element]
        end
      end
      yielder << [key, group] if group
      nil
    end
  end

  def slice_when(&block)
    Primitive.required_block(block)
    __slice_between { |before, after| block.call(before, after) }
  end

  def chunk_while(&block)
    Primitive.required_block(block)
    __slice_between { |before, after| block.call(before, after) ? false : true }
  end

  def slice_before(*pattern, &block)
    Primitive.wrong_count(pattern.size, 0) if block && !pattern.empty?
    test = block || __slice_pattern(pattern)
    Enumerator.new do |yielder|
      group = nil
      __each_element do |element|
        if test === element && group
          yielder << group
          group = nil
        end
        (group ||= []) << element
      end
      yielder << group if group
      nil
    end
  end

  def slice_after(*pattern, &block)
    raise ArgumentError, "both pattern and block are given" if block && !pattern.empty?

    test = block || __slice_pattern(pattern)
    Enumerator.new do |yielder|
      group = nil
      __each_element do |element|
        (group ||= []) << element
        next unless test === element

        yielder << group
        group = nil
      end
      yielder << group if group
      nil
    end
  end

  def __each_neighbours
    previous = nil
    started = false
    __each_element do |element|
      before = previous
      previous = element
      next yield before, element if started

      started = true
      nil
    end
  end

  def __slice_between
    Enumerator.new do |yielder|
      group = previous = nil
      __each_element do |element|
        if group && yield(previous, element)
          yielder << group
          group = nil
        end
        (group ||= []) << element
        previous = element
      end
      yielder << group if group
      nil
    end
  end

  def __slice_pattern(arguments)
    Primitive.wrong_count(arguments.size, 1) unless arguments.size == 1
    arguments[0]
  end

  def __slice_count(length)
    total = __size
    total.nil? || (Float === total && total.infinite?) ? total : (total + length - 1).div(length)
  end

  def __window_count(length)
    total = __size
    total && (total < length ? 0 : total - length + 1)
  end
end

# Whether `chunk` drops the elements that have this key.
def Primitive.chunk_separator?(key)
  return true if Primitive.same?(key, nil) || Primitive.same?(key, :_separator)
  return false unless Symbol === key && key != :_alone && key.start_with?("_")

  raise "symbols beginning with an underscore are reserved"
end
