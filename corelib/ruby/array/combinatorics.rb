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
      yield __at_all(positions, count)
      return unless positions.__next_rising(size, gap)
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
    positions = Array.new(size) { |place| place }
    while true
      yield __at_all(positions, count)
      return unless positions.__next_arrangement(count)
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
      yield __one_of_each(positions)
      return unless positions.__next_choice(self)
    end
  end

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
