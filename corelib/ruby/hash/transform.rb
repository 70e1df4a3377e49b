# Filtering and mapping the entries of a Hash. Where the keys stay, the work is done on a copy, so that no `hash` runs.
class Hash
  def select(&block)
    return enum_for(:select) { size } unless block_given?

    __copy.__keep(&block)
  end
  alias filter select

  def reject
    return enum_for(:reject) { size } unless block_given?

    __copy.__keep { |key, value| !yield(key, value) }
  end

  def keep_if(&block)
    return enum_for(:keep_if) { size } unless block_given?

    __keep(&block)
  end

  def delete_if
    return enum_for(:delete_if) { size } unless block_given?

    __keep { |key, value| !yield(key, value) }
  end

  def select!(&block)
    return enum_for(:select!) { size } unless block_given?

    self unless size == __keep(&block).size
  end
  alias filter! select!

  def reject!
    return enum_for(:reject!) { size } unless block_given?

    self unless size == __keep { |key, value| !yield(key, value) }.size
  end

  def __keep
    Primitive.check_frozen(self)
    __each { |key, value, position| __remove_at(position) unless yield(key, value) }
  end

  def transform_values(&block)
    return enum_for(:transform_values) { size } unless block_given?

    __copy.__map_values(&block)
  end

  def transform_values!(&block)
    return enum_for(:transform_values!) { size } unless block_given?

    Primitive.check_frozen(self)
    __map_values(&block)
  end

  def __map_values = __each { |_key, value, position| __set_value_at(position, yield(value)) }

  def transform_keys(mapping = (no_mapping = true), &block)
    return enum_for(:transform_keys) { size } if no_mapping && !block

    mapping = no_mapping ? nil : Primitive.to_hash(mapping)
    result = {}
    __each { |key, value| result[__new_key(key, mapping, &block)] = value }
    result
  end

  def transform_keys!(mapping = (no_mapping = true), &block)
    return enum_for(:transform_keys!) { size } if no_mapping && !block

    mapping = no_mapping ? nil : Primitive.to_hash(mapping)
    Primitive.check_frozen(self)
    new_keys = __blank
    __pairs.__each do |key, value|
      new_key = __new_key(key, mapping, &block)
      __remove(key, nil) unless new_keys.key?(key)
      self[new_key] = value
      new_keys[new_key] = true
    end
    self
  end

  def __new_key(key, mapping)
    new_key = mapping ? mapping.__lookup(key, :__absent) : :__absent
    return new_key unless Primitive.same?(new_key, :__absent)

    block_given? ? yield(key) : key
  end

  def to_h
    return Primitive.same?(Primitive.class_of(self), Hash) ? self : {}.__replace(self) unless block_given?

    result = {}
    __each do |key, value|
      pair = Primitive.to_pair(yield(key, value))
      result[pair[0]] = pair[1]
    end
    result
  end
end
