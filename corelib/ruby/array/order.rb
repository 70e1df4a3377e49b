# Sorting an Array, and its least and greatest elements.
class Array
  def sort(&block)
    return __sort_three if size == 3 && !block

    sorted = __copy
    return size > 8 ? sorted.__merge_sort(&block) : sorted.__merge_few(&block) if block

    sorted.__sort_built_in ? sorted : __sort { |a, b| a.__send__(:<=>, b) }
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

  # A stable sort that uses up this Array. The block compares two elements as `<=>` does, and may lie.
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
          if left == middle || right == stop
            order = stop - right
          else
            order = yield from[left], from[right]
            order = Primitive.order(order, from[left], from[right]) unless Integer === order
          end
          if order > 0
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

  # The comparisons of `__merge_sort`, with fewer steps between them: an element that is out of order moves over.
  def __merge_few
    count = size
    depth = count > 1 ? (count - 1).bit_length : 0
    while (depth -= 1) >= 0
      part = stop = 0
      while (left = stop) < count
        right = ((2 * part) + 1) * count >> (depth + 1)
        stop = (part += 1) * count >> depth
        while left < right && right < stop
          order = yield self[left], self[right]
          if (Integer === order ? order : Primitive.order(order, self[left], self[right])) > 0
            moved = self[place = right]
            self[place] = self[place -= 1] while place > left
            self[left] = moved
            right += 1
          end
          left += 1
        end
      end
    end
    self
  end

  def max(count = nil, &block) = count.nil? ? __extreme_element(1, &block) : __extremes(true, count, &block)
  def min(count = nil, &block) = count.nil? ? __extreme_element(-1, &block) : __extremes(false, count, &block)
  def minmax = block_given? ? super : [min, max]

  # The first of the least elements if `side` is -1, and of the greatest if it is 1.
  def __extreme_element(side, &block)
    best = size > 4 && !block && __built_in_extreme(side > 0)
    return best if best

    best = self[0]
    plain = 0.__has_core?(:<=>)
    index = 1
    while index < size
      element = self[index]
      wins =
        if block then Primitive.order(yield(element, best), element, best) == side
        elsif plain && Integer === element && Integer === best then side > 0 ? element > best : element < best
        elsif Float === best && Float === element && (order = best.__send__(:<=>, element)) then order * side < 0
        else
          Primitive.compare(best, element) == -side
        end
      best = element if wins
      index += 1
    end
    best
  end

  def __extremes(greatest, count, &block)
    count = Primitive.to_long(count)
    raise ArgumentError, "negative size (#{count})" if count < 0

    chosen = !block && count < size && __built_in_extremes(greatest, count)
    chosen || (greatest ? __sort(&block).reverse! : __sort(&block)).first(count)
  end
end
