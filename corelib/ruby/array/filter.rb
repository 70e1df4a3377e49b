# Keeping some of the elements of an Array.
class Array
  def select
    return enum_for(:select) { size } unless block_given?

    result = []
    index = 0
    while index < size
      element = self[index]
      result << element if yield(element)
      index += 1
    end
    result
  end
  alias filter select
  alias __select select

  def reject
    return enum_for(:reject) { size } unless block_given?

    result = []
    index = 0
    while index < size
      element = self[index]
      result << element unless yield(element)
      index += 1
    end
    result
  end

  def select!(&block)
    return enum_for(:select!) { size } unless block_given?

    Primitive.check_frozen(self)
    __keep(&block)
  end
  alias filter! select!

  def keep_if(&block)
    return enum_for(:keep_if) { size } unless block_given?

    Primitive.check_frozen(self)
    __keep(&block)
    self
  end

  def reject!
    return enum_for(:reject!) { size } unless block_given?

    Primitive.check_frozen(self)
    __keep { |element| !yield(element) }
  end

  def delete_if
    return enum_for(:delete_if) { size } unless block_given?

    Primitive.check_frozen(self)
    __keep { |element| !yield(element) }
    self
  end

  def delete(object)
    indices = size > 8 && __indices_of(object)
    return delete_at(indices[0]) if indices && indices.size == 1

    found = nil
    changed = __keep(indices ? indices[0] || size : 0) do |element|
      matches = Primitive.equal(element, object)
      found = element if matches
      !matches
    end
    return found if changed

    yield(object) if block_given?
  end

  # Gives nil if nothing was removed. The elements that the block does not see stay: those before `start`, and the
  # rest when it leaves early.
  def __keep(start = 0)
    read = kept = start
    while read < size
      element = self[read]
      if yield(element)
        self[kept] = element if kept < read
        kept += 1
      end
      read += 1
    end
    self if kept < read
  ensure
    self[kept, read - kept] = [] if kept < read && kept < size
  end

  def uniq
    return __uniq unless block_given? && size > 1

    seen = {}
    __select do |element|
      count = seen.size
      seen[yield(element)] = true
      seen.size > count
    end
  end
  alias __uniq_by uniq

  def uniq!(&block)
    Primitive.check_frozen(self)
    unique = __uniq_by(&block)
    __replace(unique) unless unique.size == size
  end

  def take_while
    return enum_for(:take_while) unless block_given?

    count = 0
    count += 1 while count < size && yield(self[count])
    first(count)
  end

  def drop_while
    return enum_for(:drop_while) unless block_given?

    count = 0
    count += 1 while count < size && yield(self[count])
    self[count, size] || []
  end
end
