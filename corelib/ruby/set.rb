# Set: its members are the keys of the Hash `@table`, which every instance has from its allocation on.
class Set
  include Enumerable

  def self.[](*members) = Primitive.same?(self, Set) || self <= CoreSet ? __allocate.__add_all(members) : new(members)

  def initialize(members = nil)
    Primitive.check_frozen(self)
    return if members.nil?

    block_given? ? __each_of(members) { |member| add(yield(member)) } : __add_all(members)
  end

  def initialize_copy(other)
    return self if Primitive.same?(self, other)

    Primitive.check_frozen(self)
    @table = Primitive.new_set_table.__replace(other.__table)
    self
  end

  def __table = @table

  # Yields each member of any enumerable object.
  def __each_of(members, &block)
    return members.__each(&block) if Array === members || Set === members
    return members.each_entry { |member| yield member } if Primitive.responds?(members, :each_entry)
    raise ArgumentError, "value must be enumerable" unless Primitive.responds?(members, :each)

    members.each { |member| yield member }
  end

  def __check_at_rest(action)
    Primitive.check_frozen(self)
    raise "#{action} during iteration" if @table.__iterating?
  end

  def size = @table.size
  alias length size

  def empty? = @table.empty?

  def include?(object) = @table.key?(object)
  alias member? include?
  alias === include?

  def to_a = @table.__keys
  def join(separator = nil) = @table.__keys.join(separator)
  def hash = @table.hash

  def to_set(set_class = Set, *arguments, &block)
    return self if Primitive.same?(set_class, Set) && instance_of?(Set) && arguments.empty? && !block

    set_class.new(self, *arguments, &block)
  end

  def each
    return enum_for(:each) { size } unless block_given?

    @table.__each { |member, _present| yield member }
    self
  end
  alias __each each

  def add(object)
    Primitive.check_frozen(self)
    @table[object] = true
    self
  end
  alias << add

  def add?(object)
    self unless @table.size == add(object).__table.size
  end

  def delete(object)
    Primitive.check_frozen(self)
    @table.__remove(object, nil)
    self
  end

  def delete?(object)
    Primitive.check_frozen(self)
    self if @table.__remove(object, nil)
  end

  def clear
    Primitive.check_frozen(self)
    @table.clear
    self
  end

  def merge(*lists, **nil)
    __check_at_rest("cannot add to set")
    index = -1
    while (index += 1) < lists.size
      members = lists[index]
      Set === members && __has_core?(:add) ? @table.__update(members.__table) : __add_all(members)
    end
    self
  end

  def __add_all(members)
    Array === members && __has_core?(:add) ? @table.__add_members(members) : __each_of(members) { |member| add(member) }
    self
  end

  def subtract(members)
    Primitive.check_frozen(self)
    __each_of(members) { |member| @table.__remove(member, nil) }
    self
  end

  def replace(members)
    __check_at_rest("cannot replace set")
    if Set === members
      @table.__replace(members.__table)
    else
      table = @table.__blank
      __each_of(members) { |member| table[member] = true }
      @table.__replace(table)
    end
    self
  end

  def reset
    __check_at_rest("reset")
    @table.rehash
    self
  end

  def compare_by_identity
    return self if compare_by_identity?

    __check_at_rest("compare_by_identity")
    @table.compare_by_identity
    self
  end

  def compare_by_identity? = @table.compare_by_identity?

  def inspect
    set_class = Primitive.class_of(self)
    opening, closing = set_class == Set || set_class <= CoreSet ? ["#{set_class}[", "]"] : ["#<#{set_class}: {", "}>"]
    Primitive.recursive(:inspect, self) do |is_recursive|
      (is_recursive ? ["..."] : @table.__keys.__map { |member| Primitive.inspect(member) }).__listed(opening, closing)
    end
  end
  alias to_s inspect

  # Its subclasses show themselves as Set does. Other subclasses of Set keep the older form.
  class CoreSet < Set
  end
end
