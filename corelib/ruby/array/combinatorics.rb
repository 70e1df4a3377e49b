# Combinations, permutations and products. Each counts through a list of positions in a copy of the Array, so the
# block may change the original.
class Array
  def combination(count, &block)
    return enum_for(:combination, count) { __binomial(size, Primitive.to_long(count)) } unless block_given?

    count = Primitive.to_long(count)
    __copy.__rising(count, 1, &block) if count >= 0 && count <= size
    self
  end

  def repeated_combination(count, &block)
    count = Primitive.to_long(count)
    unless block_given?
      return enum_for(:repeated_combination, count) { count == 0 ? 1 : __binomial(size + count - 1, count) }
    end

    __copy.__rising(count, 0, &block) if count == 0 || (count > 0 && !empty?)
    self
  end

  # Yields the elements at every `count` positions of which each is at least `gap` beyond the one before.
  def __rising(count, gap)
    positions = Array.new(count) { |place| place * gap }
    while true
      yield __at_all(positions)
      place = count - 1
      place -= 1 while place >= 0 && positions[place] == size - 1 - ((count - 1 - place) * gap)
      return if place < 0

      positions[place] += 1
      positions[place] = positions[place - 1] + gap while (place += 1) < count
    end
  end

  def permutation(count = nil, &block)
    unless block_given?
      return enum_for(:permutation, *(count.nil? ? [] : [count])) do
        __falling_factorial(size, count.nil? ? size : Primitive.to_long(count))
      end
    end

    count = count.nil? ? size : Primitive.to_long(count)
    __copy.__arrangements(count, &block) if count >= 0 && count <= size
    self
  end

  def __arrangements(count)
    positions = Array.new(count) { |place| place }
    used = Array.new(size) { |position| position < count }
    while true
      yield __at_all(positions)
      # Frees positions from the back until one can move on to a later free one, then fills up with the earliest.
      place = count
      free = size
      while free == size
        return if (place -= 1) < 0

        used[positions[place]] = false
        free = positions[place] + 1
        free += 1 while used[free]
      end
      while place < count
        free += 1 while used[free]
        used[positions[place] = free] = true
        free = 0
        place += 1
      end
    end
  end

  def repeated_permutation(count, &block)
    count = Primitive.to_long(count)
    return enum_for(:repeated_permutation, count) { count < 0 ? 0 : size**count } unless block_given?

    Array.new(count, __copy).__each_choice(&block) if count >= 0
    self
  end

  def product(*others, &block)
    lists = others.__map { |other| Primitive.to_ary(other).__copy }.unshift(__copy)
    if block
      lists.__each_choice(&block)
      return self
    end

    total = 1
    lists.__each { |list| total *= list.size }
    raise RangeError, "too big to product" if total.bit_length > 63

    result = [].__reset(total)
    lists.__each_choice { |choice| result << choice }
    result
  end

  # For an Array of Arrays, yields every way to take one element from each.
  def __each_choice
    return if any?(&:empty?)

    positions = Array.new(size, 0)
    while true
      place = -1
      yield(__map { |list| list[positions[place += 1]] })
      while place >= 0 && (positions[place] += 1) == self[place].size
        positions[place] = 0
        place -= 1
      end
      return if place < 0
    end
  end

  def __at_all(positions) = positions.__map { |position| self[position] }

  def __falling_factorial(total, count)
    return 0 if count < 0 || count > total

    product = 1
    count.times { |taken| product *= total - taken }
    product
  end

  def __binomial(total, count)
    return 0 if count < 0 || count > total

    count = total - count if count > total - count
    __falling_factorial(total, count) / __falling_factorial(count, count)
  end
end
