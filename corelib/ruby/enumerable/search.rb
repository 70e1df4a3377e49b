# Enumerable: the methods that look for elements or pick some.
module Enumerable
  def all?(pattern = (absent = true))
    if !absent
      Primitive.warn("given block not used") if block_given?
      __each_element { |element| return false unless pattern === element }
    elsif block_given?
      each { |*values| return false unless yield(*values) }
    else
      __each_element { |element| return false unless element }
    end
    true
  end

  def any?(pattern = (absent = true), &block)
    __each_hit(pattern, absent, block) { return true }
    false
  end

  def none?(pattern = (absent = true), &block)
    __each_hit(pattern, absent, block) { return false }
    true
  end

  def one?(pattern = (absent = true), &block)
    found = false
    __each_hit(pattern, absent, block) do
      return false if found

      found = true
    end
    found
  end

  def include?(wanted)
    __each_element do |element|
      return true if Integer === element ? element == wanted : Primitive.equal(element, wanted)
    end
    false
  end
  alias member? include?

  def count(wanted = (absent = true))
    count = 0
    if !absent
      Primitive.warn("given block not used") if block_given?
      __each_element { |element| count += 1 if Primitive.equal(element, wanted) }
    elsif block_given?
      each { |*values| count += 1 if yield(*values) }
    else
      each { count += 1 }
    end
    count
  end

  def find(if_none = nil)
    return if_none.nil? ? enum_for(:find) : enum_for(:find, if_none) unless block_given?

    __each_element { |element| return element if yield element }
    if_none&.call
  end
  alias detect find

  def find_index(wanted = (absent = true))
    return enum_for(:find_index) if absent && !block_given?

    Primitive.warn("given block not used") if !absent && block_given?
    index = 0
    each do |*values|
      return index if absent ? yield(*values) : Primitive.equal(values.__as_element, wanted)

      index += 1
    end
    nil
  end

  def select
    return enum_for(:select) { __size } unless block_given?

    result = []
    __each_element do |element|
      result << element if yield element
      nil
    end
    result
  end
  alias filter select
  alias find_all select

  def reject
    return enum_for(:reject) { __size } unless block_given?

    result = []
    __each_element do |element|
      result << element unless yield element
      nil
    end
    result
  end

  def filter_map
    return enum_for(:filter_map) { __size } unless block_given?

    result = []
    each do |*values|
      mapped = yield(*values)
      result << mapped if mapped
      next
    end
    result
  end

  def grep(pattern, &) = __grep(pattern, true, &)
  def grep_v(pattern, &) = __grep(pattern, false, &)

  def compact
    result = []
    __each_element { |element| result << element unless Primitive.same?(element, nil) }
    result
  end

  def uniq
    seen = {}
    each do |*values|
      element = values.__as_element
      key = block_given? ? yield(*values) : element
      seen[key] = element unless seen.key?(key)
      next
    end
    seen.values
  end

  def first(count = (absent = true))
    return __take(count) unless absent

    __each_element { |element| return element }
    nil
  end

  def take(count)
    count = Primitive.to_long(count)
    raise ArgumentError, "attempt to take negative size" if count < 0

    result = []
    return result if count == 0

    __each_element do |element|
      result << element
      return result if result.size >= count
    end
    result
  end
  alias __take take

  def take_while
    return enum_for(:take_while) unless block_given?

    result = []
    each do |*values|
      return result unless yield(*values)

      result << values.__as_element
      next
    end
    result
  end

  def drop(count)
    count = Primitive.to_long(count)
    raise ArgumentError, "attempt to drop negative size" if count < 0

    result = []
    __each_element do |element|
      count > 0 ? count -= 1 : result << element
      nil
    end
    result
  end

  def drop_while
    return enum_for(:drop_while) unless block_given?

    result = []
    dropping = true
    __each_element do |element|
      dropping &&= yield(element)
      result << element unless dropping
      nil
    end
    result
  end

  # Yields once for each element that passes the test of `any?`.
  def __each_hit(pattern, no_pattern, test)
    if !no_pattern
      Primitive.warn("given block not used") if test
      __each_element { |element| yield if pattern === element }
    elsif test
      each { |*values| yield if test.yield(*values) }
    else
      __each_element { |element| yield if element }
    end
  end

  def __grep(pattern, wanted)
    # With no block to read it, `$~` stays as it is.
    quiet = !block_given? && Regexp === pattern && pattern.__has_core?(:===)
    result = []
    __each_element do |element|
      matches = quiet ? Primitive.matches_quietly?(pattern, element) : pattern === element
      result << (block_given? ? yield(element) : element) if matches ? wanted : !wanted
      nil
    end
    result
  end
end

def Primitive.matches_quietly?(regexp, value)
  text = Symbol === value ? value : Primitive.try_convert(value, String, :to_str)
  text ? regexp.match?(text) : false
end
