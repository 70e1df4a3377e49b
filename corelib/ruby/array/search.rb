# Finding and counting the elements of an Array that pass a test.
#
# A long Array lets Rust pass over the elements that plainly differ from an object. A short one does not, so that
# compiled code need not allocate it.
class Array
  def __candidate(object) = size > 8 ? __next_candidate(object, 0) : 0

  def include?(object)
    index = __candidate(object)
    while index < size
      return true if Primitive.equal(self[index], object)

      index += 1
    end
    false
  end

  def index(object = (no_object = true))
    return enum_for(:index) if no_object && !block_given?

    __unused_block if block_given? && !no_object
    index = no_object ? 0 : __candidate(object)
    while index < size
      return index if no_object ? yield(self[index]) : Primitive.equal(self[index], object)

      index += 1
    end
  end
  alias find_index index

  def rindex(object = (no_object = true))
    return enum_for(:rindex) if no_object && !block_given?

    __unused_block if block_given? && !no_object
    index = no_object || size <= 8 ? size : size - __final_misses(object)
    while index > 0
      index -= 1
      return index if no_object ? yield(self[index]) : Primitive.equal(self[index], object)

      index = size if index > size
    end
  end

  def __unused_block = Primitive.warn("given block not used")

  def find(if_none = nil)
    return enum_for(:find, *(if_none.nil? ? [] : [if_none])) unless block_given?

    index = 0
    while index < size
      element = self[index]
      return element if yield(element)

      index += 1
    end
    if_none&.call
  end
  alias detect find

  def rfind(if_none = nil)
    return enum_for(:rfind, *(if_none.nil? ? [] : [if_none])) unless block_given?

    reverse_each { |element| return element if yield(element) }
    if_none&.call
  end

  def assoc(key) = __pair_with(0, key)
  def rassoc(value) = __pair_with(1, value)

  def __pair_with(place, wanted)
    index = size > 8 ? __misses_at(wanted, place) : 0
    while index < size
      pair = Primitive.try_convert(self[index], Array, :to_ary)
      return pair if pair && pair.size > place && Primitive.equal(pair[place], wanted)

      index += 1
    end
  end

  def count(object = (no_object = true))
    return size if no_object && !block_given?

    __unused_block if block_given? && !no_object
    indices = !no_object && size > 8 && __indices_of(object)
    return indices.size if indices

    count = index = 0
    while index < size
      count += 1 if no_object ? yield(self[index]) : Primitive.equal(self[index], object)
      index += 1
    end
    count
  end

  def any?(pattern = (no_pattern = true), &block) = __passing(1, no_pattern, pattern, &block) == 1
  def none?(pattern = (no_pattern = true), &block) = __passing(1, no_pattern, pattern, &block) == 0
  def one?(pattern = (no_pattern = true), &block) = __passing(2, no_pattern, pattern, &block) == 1

  # How many elements pass, counting no further than `enough`.
  def __passing(enough, no_pattern, pattern)
    __unused_block if block_given? && !no_pattern && !empty?
    count = index = 0
    while index < size
      element = self[index]
      passes = no_pattern ? (block_given? ? yield(element) : element) : pattern === element
      break if passes && (count += 1) == enough

      index += 1
    end
    count
  end

  def all?(pattern = (no_pattern = true))
    __unused_block if block_given? && !no_pattern && !empty?
    index = 0
    while index < size
      element = self[index]
      return false unless no_pattern ? (block_given? ? yield(element) : element) : pattern === element

      index += 1
    end
    true
  end

  def bsearch(&block)
    return enum_for(:bsearch) unless block_given?

    index = __bsearch_index(&block)
    self[index] if index
  end

  def bsearch_index
    return enum_for(:bsearch_index) unless block_given?

    low = 0
    high = size
    satisfied = false
    while low < high
      middle = (low + high) >> 1
      answer = yield(self[middle])
      if !answer
        low = middle + 1
      elsif Primitive.same?(answer, true)
        satisfied = true
        high = middle
      else
        direction = Primitive.search_direction(answer)
        return middle if direction == 0

        direction < 0 ? high = middle : low = middle + 1
      end
    end
    low if satisfied
  end
  alias __bsearch_index bsearch_index
end
