# Enumerable: the methods that compare elements with each other.
module Enumerable
  def sort(&) = __to_a.sort!(&)

  def sort_by
    return enum_for(:sort_by) { __size } unless block_given?

    elements = []
    keys = []
    __each_element do |element|
      keys << yield(element)
      elements << element
      nil
    end
    Primitive.sort_by_built_in_keys(elements, keys) ||
      (0...keys.size).to_a.__merge_sort { |a, b| Primitive.compare(keys[a], keys[b]) }.map! { |i| elements[i] }
  end

  def min(count = nil, &block)
    count.nil? ? __extreme(-1, &block) : __first_sorted(count) { __to_a.sort!(&block) }
  end

  def max(count = nil, &block)
    count.nil? ? __extreme(1, &block) : __first_sorted(count) { __to_a.sort!(&block).reverse! }
  end

  def minmax(&block)
    least = greatest = nil
    started = false
    plain = !block && 0.__has_core?(:<=>)
    __each_element do |element|
      if plain && Integer === element && Integer === least && Integer === greatest
        least = element if element < least
        greatest = element if element > greatest
      elsif started
        least = element if __order(element, least, &block) < 0
        greatest = element if __order(element, greatest, &block) > 0
      else
        started = true
        least = greatest = element
      end
      nil
    end
    [least, greatest]
  end

  def min_by(count = nil, &block)
    return enum_for(:min_by, *(count.nil? ? [] : [count])) { __size } unless block

    count.nil? ? __extreme_by(-1, &block) : __first_sorted(count) { __sort_by(&block) }
  end

  def max_by(count = nil, &block)
    return enum_for(:max_by, *(count.nil? ? [] : [count])) { __size } unless block

    count.nil? ? __extreme_by(1, &block) : __first_sorted(count) { __sort_by(&block).reverse! }
  end

  def minmax_by
    return enum_for(:minmax_by) { __size } unless block_given?

    least = greatest = least_key = greatest_key = nil
    started = false
    __each_element do |element|
      key = yield element
      if !started || Primitive.compare(key, least_key) < 0
        least = element
        least_key = key
      end
      if !started || Primitive.compare(key, greatest_key) > 0
        greatest = element
        greatest_key = key
      end
      started = true
    end
    [least, greatest]
  end

  alias __sort_by sort_by

  # The first of the least elements if `side` is -1, and of the greatest if it is 1.
  def __extreme(side, &block)
    best = nil
    started = false
    plain = !block && 0.__has_core?(:<=>)
    __each_element do |element|
      if plain && Integer === element && Integer === best
        best = element if (element <=> best) == side
      elsif !started || __order(element, best, &block) == side
        best = element
      end
      started = true
    end
    best
  end

  def __extreme_by(side)
    best = best_key = nil
    started = false
    __each_element do |element|
      key = yield element
      if !started || Primitive.compare(key, best_key) == side
        best = element
        best_key = key
      end
      started = true
    end
    best
  end

  def __order(a, b) = block_given? ? Primitive.order(yield(a, b), a, b) : Primitive.compare(a, b)

  def __first_sorted(count)
    count = Primitive.to_long(count)
    raise ArgumentError, "negative size (#{count})" if count < 0

    count == 0 ? [] : yield.first(count)
  end
end
