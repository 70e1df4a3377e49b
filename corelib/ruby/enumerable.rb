# Enumerable: the methods that walk a collection or map it.
#
# `each` may yield several values at a time. A method either hands them on as they came, with `|*values|`, or takes
# them as one element, with `__each_element`. That is no method: the parser makes it a call of `each`, with the same
# arguments and a block whose one parameter gathers the values.
module Enumerable
  def to_a(*arguments, **options)
    result = Enumerator === self && arguments.empty? && options.empty? && __all_at_once
    return result if result

    result = []
    __each_element(*arguments, **options) do |element|
      result << element
      next
    end
    result
  end
  alias entries to_a

  def to_h(*arguments)
    result = {}
    each(*arguments) do |*values|
      element = block_given? ? yield(*values) : values.__as_element
      pair = Primitive.to_pair(element)
      result[pair[0]] = pair[1]
    end
    result
  end

  def map(&block)
    return enum_for(:map) { __size } unless block
    return __map_pairs(&block) if Hash === self && block.lambda? && block.arity == 2

    result = []
    if __yields_singly?
      each { |element| result << yield(element) }
    else
      each do |*values|
        result << yield(*values)
        next
      end
    end
    result
  end
  alias collect map

  def flat_map
    return enum_for(:flat_map) { __size } unless block_given?

    result = []
    each do |*values|
      mapped = yield(*values)
      list = Array === mapped ? mapped : Primitive.try_convert(mapped, Array, :to_ary)
      list ? result.concat(list) : result << mapped
      next
    end
    result
  end
  alias collect_concat flat_map

  def each_entry(*arguments)
    return enum_for(:each_entry, *arguments) { __size } unless block_given?

    __each_element(*arguments) { |element| yield element }
    self
  end

  def each_with_index(*arguments)
    return enum_for(:each_with_index, *arguments) { __size } unless block_given?

    index = -1
    __each_element(*arguments) { |element| yield element, index += 1 }
    self
  end

  def each_with_object(memo)
    return enum_for(:each_with_object, memo) { __size } unless block_given?

    __each_element { |element| yield element, memo }
    memo
  end

  def reverse_each(*arguments, &block)
    return enum_for(:reverse_each, *arguments) { __size } unless block

    __to_a(*arguments).reverse_each(&block)
    self
  end

  def cycle(times = nil)
    return enum_for(:cycle, *(times.nil? ? [] : [times])) { __cycle_size(times) } unless block_given?

    times = Primitive.to_long(times) unless times.nil?
    return if times && times <= 0

    seen = []
    __each_element do |element|
      seen << element
      yield element
    end
    return if seen.empty?

    seen.each { |element| yield element } while times.nil? || (times -= 1) > 0
  end

  def zip(*others)
    lists = Primitive.zip_lists(others) || Primitive.zip_sources(others)
    result = block_given? ? nil : []
    index = -1
    __each_element do |element|
      index += 1
      row = [element]
      lists.each { |list| row << list[index] }
      result ? result << row : yield(row)
      nil
    end
    result
  end

  def chain(*others) = Enumerator::Chain.new(self, *others)
  def lazy = Enumerator::Lazy.__over(self)

  alias __to_a to_a

  # Whether `each` is known to yield one value at a time.
  def __yields_singly? = false

  # Whether this is an Array that Rust may walk.
  def __is_plain_array? = Array === self && __yields_singly?

  def __size = Primitive.responds?(self, :size) ? size : nil

  def __cycle_size(times)
    length = __size
    return length if length.nil? || length == 0
    return Float::INFINITY if times.nil?

    times = Primitive.to_long(times)
    times <= 0 ? 0 : length * times
  end
end

class Array
  # The element that these values stand for when they are yielded together.
  def __as_element = size > 1 ? self : self[0]

  def __yields_singly? = __has_core?(:each)
end

class Hash
  # A lambda would not take a pair apart by itself.
  def __map_pairs
    result = []
    each { |key, value| result << yield(key, value) }
    result
  end

  def __yields_singly? = __has_core?(:each)
end

# An argument of `zip` that is not an Array. It is asked for each index once, in order.
class Primitive::ZipSource
  def initialize(enumerable)
    @enumerable = enumerable
    @enumerator = nil
    @finished = false
  end

  def [](_index)
    (@enumerator ||= @enumerable.to_enum(:each)).next unless @finished
  rescue StopIteration
    @finished = true
    nil
  end
end

# The arguments of `zip` as Arrays, or nil if one of them can only be walked.
def Primitive.zip_lists(arguments)
  lists = arguments.map { |argument| Primitive.try_convert(argument, Array, :to_ary) || break }
  return lists if lists

  arguments.each { |argument| Primitive.check_each(argument) }
  nil
end

def Primitive.zip_sources(enumerables) = enumerables.map { |enumerable| Primitive::ZipSource.new(enumerable) }
