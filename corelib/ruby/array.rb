# Array: making one, and reaching elements that may be missing. Copying in bulk is in Rust.
class Array
  def self.new(...)
    array = Primitive.same?(self, Array) ? [] : __allocate
    array.__send__(:initialize, ...)
    array
  end

  def self.try_convert(object) = Primitive.try_convert(object, Array, :to_ary)

  # rubocop:disable Lint/ReturnInVoidContext, Lint/Void -- a program can call `initialize` again, and gets the Array
  def initialize(count = (no_count = true), filler = (no_filler = true; nil))
    return __initialize_empty(block_given?) if no_count

    unless Integer === count
      Primitive.check_frozen(self)
      source = no_filler && Primitive.try_convert(count, Array, :to_ary)
      return __replace(source) if source
    end
    count = Primitive.to_long(count)
    return __reset(count, filler) unless block_given?

    Primitive.warn("block supersedes default value argument") unless no_filler
    # A new Array has room for a few elements, and can stay virtual.
    __reset(count) unless count > 0 && count <= 4 && empty? && !__frozen?
    index = 0
    while index < count
      self[index] = yield(index)
      index += 1
    end
    self
  end
  # rubocop:enable Lint/ReturnInVoidContext, Lint/Void

  def __initialize_empty(has_block)
    Primitive.warn_verbose("given block not used") if has_block
    empty? && !__frozen? ? self : __reset(0)
  end

  def to_a = Primitive.same?(Primitive.class_of(self), Array) ? self : __copy
  def to_ary = self
  def deconstruct = self
  def freeze = __freeze

  def to_h
    result = {}
    index = 0
    while index < size
      element = block_given? ? yield(self[index]) : self[index]
      pair = Array === element && element.size == 2 ? element : __pair(element, index)
      result[pair[0]] = pair[1]
      index += 1
    end
    result
  end

  def __pair(element, index)
    pair = Primitive.try_convert(element, Array, :to_ary)
    raise TypeError, "wrong element type #{Primitive.class_of(element)} at #{index} (expected array)" unless pair
    raise ArgumentError, "wrong array length at #{index} (expected 2, was #{pair.size})" unless pair.size == 2

    pair
  end

  def fetch(index, default = (no_default = true))
    Primitive.warn("block supersedes default value argument") if block_given? && !no_default
    position = Primitive.to_long(index)
    return self[position] if position < size && position >= -size
    return yield(index) if block_given?
    return default unless no_default

    raise IndexError, "index #{position} outside of array bounds: #{-size}...#{size}"
  end

  def fetch_values(*indexes, &block) = indexes.map { |index| fetch(index, &block) }

  def dig(index, *rest)
    value = at(index)
    rest.empty? ? value : Primitive.dig(value, rest)
  end

  # Goes on with a `dig` that has reached `value`. It uses `keys` up.
  def Primitive.dig(value, keys)
    # The core's containers take one key at a time, which saves copying the rest for each.
    while keys.size > 1 && (Array === value || Hash === value || Struct === value) && value.__has_core?(:dig)
      value = value.dig(keys.shift)
    end
    return if Primitive.same?(value, nil)
    raise TypeError, "#{Primitive.class_of(value)} does not have #dig method" unless Primitive.responds?(value, :dig)

    value.__send__(:dig, *keys)
  end

  def __steps?(index) = Enumerator::ArithmeticSequence === index

  def __warn_of_default_separator = Primitive.warn_deprecated("$, is set to non-nil value")

  def inspect
    Primitive.recursive(:inspect, self) do |is_recursive|
      is_recursive ? [].__listed("[...", "]") : __map { |element| Primitive.inspect(element) }.__listed("[", "]")
    end
  end
  alias to_s inspect
end

module Kernel
  def Array(object)
    return object if Array === object

    Primitive.try_convert(object, Array, :to_ary) || Primitive.try_convert(object, Array, :to_a) || [object]
  end
  module_function :Array
end
