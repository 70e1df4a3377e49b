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
    lists = []
    total = 1
    while lists.size < others.size
      lists << Primitive.to_ary(others[lists.size]).__copy
      total *= lists.last.size
    end
    lists.unshift(__copy)
    total *= size
    if block
      lists.__each_choice(&block)
      return self
    end

    raise RangeError, "too big to product" if total.bit_length > 63

    lists.__add_choices([].__reset(total))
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

  # What `method` yields for a positive `count`, or nil if it has to run.
  def __gather(method, count)
    if method == :each_slice
      __slices(count) if count <= size && __has_core?(:each_slice) && __yields_singly?
    elsif method == :combination
      __combinations(count) if count <= size && __has_core?(:combination)
    elsif method == :repeated_permutation
      # Nothing can interrupt the primitive.
      is_brief = count <= 16 && size**count <= 1 << 16
      [].__reset(count, self).__add_choices([]) if is_brief && __has_core?(:repeated_permutation)
    end
  end

  def __slices(length)
    slices = []
    slices << self[slices.size * length, length] while slices.size * length < size
    slices
  end

  def __combinations(count)
    positions = []
    positions << positions.size while positions.size < count
    rows = [__at_all(positions, count)]
    rows << __at_all(positions, count) while positions.__next_rising(size, 1)
    rows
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
