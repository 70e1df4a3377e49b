# Filtering, mapping, flattening and dividing a Set.
class Set
  def keep_if(&block)
    return enum_for(:keep_if) { size } unless block_given?

    __keep(&block)
  end

  def delete_if
    return enum_for(:delete_if) { size } unless block_given?

    __keep { |member| !yield(member) }
  end

  def select!(&block)
    return enum_for(:select!) { size } unless block_given?

    self unless size == __keep(&block).size
  end
  alias filter! select!

  def reject!
    return enum_for(:reject!) { size } unless block_given?

    self unless size == __keep { |member| !yield(member) }.size
  end

  def __keep
    Primitive.check_frozen(self)
    @table.__keep { |member, _present| yield member }
    self
  end

  def map!(&block)
    return enum_for(:map!) { size } unless block_given?

    Primitive.check_frozen(self)
    replace(Set.new(self, &block))
  end
  alias collect! map!

  def flatten = __flatten_into(Primitive.class_of(self).__allocate)

  def flatten!
    replace(flatten) if @table.__keys.any?(Set)
  end

  def __flatten_into(result)
    Primitive.recursive(:flatten, self) do |is_recursive|
      raise ArgumentError, "tried to flatten recursive Set" if is_recursive

      __each { |member| Set === member ? member.__flatten_into(result) : result.add(member) }
    end
    result
  end

  def classify
    return enum_for(:classify) { size } unless block_given?

    classes = {}
    __each { |member| (classes[yield(member)] ||= Primitive.class_of(self).__allocate).add(member) }
    classes
  end

  def divide(&block)
    return enum_for(:divide) { size } unless block_given?

    Set.new(block.arity == 2 ? __components(&block) : classify(&block).values)
  end

  # The groups of members that are joined by pairs which the block relates both ways.
  def __components
    members = @table.__keys
    groups = Array.new(members.size) { |index| index }
    groups.dup.combination(2) do |a, b|
      next unless yield(members[a], members[b]) && yield(members[b], members[a])

      kept, merged = groups.values_at(a, b)
      groups.map! { |group| group == merged ? kept : group } unless kept == merged
    end
    index = -1
    classify { groups[index += 1] }.values
  end
end

module Enumerable
  def to_set(set_class = (absent = true), *arguments, &block)
    return Set.new(self, &block) if absent

    Primitive.warn("passing arguments to Enumerable#to_set is deprecated")
    set_class.new(self, *arguments, &block)
  end
end
