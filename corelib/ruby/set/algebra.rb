# Comparing Sets, and making one from two.
class Set
  def ==(other) = Set === other && compare_by_identity? == other.compare_by_identity? && @table == other.__table
  alias eql? ==

  def subset?(other) = __within?(__checked(other))
  alias <= subset?

  def proper_subset?(other) = size < __checked(other).size && __within?(other)
  alias < proper_subset?

  def superset?(other) = __checked(other).__within?(self)
  alias >= superset?

  def proper_superset?(other) = size > __checked(other).size && other.__within?(self)
  alias > proper_superset?

  def <=>(other)
    return unless Set === other

    order = size <=> other.size
    order if order > 0 ? other.__within?(self) : __within?(other)
  end

  def __within?(other) = @table <= other.__table

  def __checked(other)
    raise ArgumentError, "value must be a set" unless Set === other

    other
  end

  def intersect?(other)
    if Set === other
      small = other.__table
      large = @table
      small, large = large, small if small.size > large.size
      small.__each { |member, _present| return true if large.key?(member) }
      return false
    end
    raise ArgumentError, "value must be enumerable" unless Enumerable === other

    other.any? { |member| @table.key?(member) }
  end

  def disjoint?(other) = !intersect?(other)

  def |(other) = dup.merge(other)
  alias + |
  alias union |

  def -(other) = dup.subtract(other)
  alias difference -

  def &(other)
    result = Primitive.class_of(self).__allocate
    source, filter = Set === other && other.size > size ? [self, other.__table] : [other, @table]
    if Set === source
      result.__table.__add_common(source.__table, filter)
    else
      __each_of(source) { |member| result.__table[member] = true if filter.key?(member) }
    end
    result
  end
  alias intersection &

  def ^(other)
    result = dup
    other = Set.__allocate.__add_all(other) unless Set === other
    if __has_core?(:add) && __has_core?(:delete?)
      result.__table.__toggle_members(other.__table)
    else
      other.__each { |member| result.delete?(member) || result.add(member) }
    end
    result
  end
end
