# Walking the entries of a Hash, and searching them. No key can be added meanwhile, so positions stay as they are.
class Hash
  # Yields each key and value, with the position of their entry, from `position` on.
  def __each(position = 0)
    __count_iterations(1)
    begin
      while (position = __next_position(position))
        yield __key_at(position), __value_at(position), position
        position += 1
      end
      self
    ensure
      __count_iterations(-1)
    end
  end

  def each
    return enum_for(:each) { size } unless block_given?

    __each { |key, value| yield [key, value] }
  end
  alias each_pair each

  def each_key
    return enum_for(:each_key) { size } unless block_given?

    __each { |key, _value| yield key }
  end

  def each_value
    return enum_for(:each_value) { size } unless block_given?

    __each { |_key, value| yield value }
  end

  def any?(pattern = (no_pattern = true))
    return !empty? if no_pattern && !block_given?

    Primitive.warn("given block not used") if block_given? && !no_pattern && !empty?
    __each { |key, value| return true if no_pattern ? yield([key, value]) : pattern === [key, value] }
    false
  end

  def __candidate(value) = size > 8 ? __value_candidate(value) : 0

  def key(wanted)
    __each(__candidate(wanted)) { |key, value| return key if Primitive.equal(value, wanted) }
    nil
  end

  def value?(wanted)
    __each(__candidate(wanted)) { |_key, value| return true if Primitive.equal(value, wanted) }
    false
  end
  alias has_value? value?

  def assoc(wanted)
    found = __lookup(wanted, :__absent)
    return [wanted, found] unless Primitive.same?(found, :__absent)

    __each { |key, value| return [key, value] if Primitive.equal(wanted, key) }
    nil
  end

  def rassoc(wanted)
    __each(__candidate(wanted)) { |key, value| return [key, value] if Primitive.equal(wanted, value) }
    nil
  end
end
