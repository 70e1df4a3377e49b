# Sorting an Array, and its least and greatest elements.
class Array
  def sort(&block)
    return __sort_three if size == 3 && !block

    sorted = __copy
    return sorted.__merge_sort { |a, b| Primitive.order(yield(a, b), a, b) > 0 } if block

    sorted.__sort_built_in ? sorted : sorted.__merge_sort { |a, b| Primitive.compare(a, b) > 0 }
  end
  alias __sort sort

  def sort!(&block)
    Primitive.check_frozen(self)
    __replace(__sort(&block))
  end

  def sort_by!(&block)
    return enum_for(:sort_by!) { size } unless block_given?

    Primitive.check_frozen(self)
    size > 1 ? __replace(sort_by(&block)) : self
  end

  # Medians and clamps sort three values, and the compiler can keep these in registers. The comparisons are
  # those of the merge sort, since an error names the pair that failed.
  def __sort_three
    first = self[0]
    low = self[1]
    high = self[2]
    low, high = high, low if Primitive.compare(low, high) > 0
    return [first, low, high] unless Primitive.compare(first, low) > 0

    Primitive.compare(first, high) > 0 ? [low, high, first] : [low, first, high]
  end

  # A stable sort that uses up this Array. The block says whether two elements are out of order, and may lie.
  # Each round cuts the elements into `parts` runs of nearly equal length, and merges each from its two halves.
  def __merge_sort
    count = size
    from = self
    to = __copy
    depth = (count - 1).bit_length
    while count > 1 && depth > 0
      depth -= 1
      part = place = 0
      while place < count
        left = place
        right = middle = ((2 * part) + 1) * count >> (depth + 1)
        stop = (part += 1) * count >> depth
        while place < stop
          if left == middle || (right < stop && yield(from[left], from[right]))
            to[place] = from[right]
            right += 1
          else
            to[place] = from[left]
            left += 1
          end
          place += 1
        end
      end
      from, to = to, from
    end
    from
  end

  def max(count = nil, &block)
    return __extremes(true, count, &block) unless count.nil?

    best = size > 8 && !block && __built_in_extreme(true)
    return best if best

    best = self[0]
    index = 1
    while index < size
      element = self[index]
      wins = block_given? ? Primitive.order(yield(element, best), element, best) > 0 : __above?(element, best)
      best = element if wins
      index += 1
    end
    best
  end

  def min(count = nil, &block)
    return __extremes(false, count, &block) unless count.nil?

    best = size > 8 && !block && __built_in_extreme(false)
    return best if best

    best = self[0]
    index = 1
    while index < size
      element = self[index]
      wins = block_given? ? Primitive.order(yield(element, best), element, best) < 0 : __below?(element, best)
      best = element if wins
      index += 1
    end
    best
  end

  def minmax = block_given? ? super : [min, max]

  def __above?(element, best)
    return element > best if Integer === element && Integer === best

    Primitive.compare(best, element) < 0
  end

  def __below?(element, best)
    return element < best if Integer === element && Integer === best

    Primitive.compare(best, element) > 0
  end

  def __extremes(greatest, count, &block)
    count = Primitive.to_long(count)
    raise ArgumentError, "negative size (#{count})" if count < 0

    chosen = !block && count < size && __built_in_extremes(greatest, count)
    chosen || (greatest ? __sort(&block).reverse! : __sort(&block)).first(count)
  end
end
