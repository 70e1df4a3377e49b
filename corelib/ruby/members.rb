# What Struct and Data share. Member number N is the internal field `mN`, so the methods that touch every member
# depend only on how many there are. Those are written out once for each count, and every such class adopts them.
module Primitive::Members
  BY_COUNT = {}
  # The most members that one chain of `&&` or `when`, or one list of keywords, is written for: the parser nests those.
  LONGEST_CHAIN = 64

  def self.install(target, names, writable)
    Primitive.define_members(target, names, writable)
    Primitive.adopt_methods(target, BY_COUNT[names.size] ||= compile(positional_source(names.size)))
    target.__set_members(names)
  end

  def self.compile(source)
    holder = Module.new
    Primitive.eval_core(holder, source)
    holder
  end

  def self.positional_source(count)
    indices = (0...count).to_a
    <<~RUBY
      def __member_count = #{count}
      def __values = [#{indices.map { |i| "@m#{i}" }.join(", ")}]
      def __at(index) = #{by_index(indices, "")}
      def __put(index, value) = #{by_index(indices, " = value")}
      def __fill(values) = (#{indices.map { |i| "@m#{i} = values[#{i}]; " }.join}nil)
      def __equal_members?(other, theirs) = #{all_pairs(indices, "members_equal?")}
      def __eql_members?(other, theirs) = #{all_pairs(indices, "members_eql?")}
    RUBY
  end

  def self.halves(indices) = indices.each_slice((indices.size + 1) / 2).to_a

  def self.by_index(indices, action)
    if indices.size <= LONGEST_CHAIN
      "case index when -1 then nil #{indices.map { |i| "when #{i} then @m#{i}#{action}" }.join(" ")} end"
    else
      low, high = halves(indices)
      "if index < #{high[0]} then #{by_index(low, action)} else #{by_index(high, action)} end"
    end
  end

  def self.all_pairs(indices, test)
    if indices.size <= LONGEST_CHAIN
      ["true", *indices.map { |i| "Primitive.#{test}(@m#{i}, theirs[#{i}], self, other)" }].join(" && ")
    else
      low, high = halves(indices)
      "if #{all_pairs(low, test)} then #{all_pairs(high, test)} else false end"
    end
  end

  # Lets calls that pass these members as keywords do without a Hash. The block gives the source of the methods. Only
  # names that are plain local variables are ever written into it.
  def self.compile_keywords(target)
    owner = target.__members_owner
    return unless owner.__first_keyword_call?

    names = owner.__members
    return if names.empty? || names.size > LONGEST_CHAIN || !names.all? { |name| Primitive.plain_local_name?(name) }

    Primitive.adopt_methods(owner, compile(yield(names)))
  end

  # Keyword parameters for `names`, each with a local that is true if it was not passed.
  def self.optional_keywords(names) = names.each_with_index.map { |name, i| "#{name}: (__no#{i} = true)" }.join(", ")

  def self.copy(record, original)
    return record if Primitive.same?(record, original)

    Primitive.check_frozen(record)
    Primitive.check_same_class(record, original)
    record.__fill(original.__values)
    record
  end

  def self.describe(record, kind, names)
    type = Primitive.class_of(record)
    name = Primitive.permanent_name(type)
    Primitive.recursive(:inspect, record) do |is_recursive|
      next "#<#{kind} #{name || Primitive.class_path(type)}:...>" if is_recursive

      parts = names.zip(record.__values).map do |member, value|
        "#{Primitive.identifier?(member) ? member : member.inspect}=#{Primitive.inspect(value)}"
      end
      "#<#{kind} #{name}#{" " if name && !parts.empty?}#{parts.join(", ")}>"
    end
  end

  def self.to_h(record, &block)
    names = Primitive.class_of(record).__members
    result = {}
    names.each_with_index { |name, index| result[name] = record.__at(index) }
    block ? result.to_h(&block) : result
  end

  def self.deconstruct_keys(record, keys)
    return to_h(record) if keys.nil?

    Primitive.check_type(keys, Array, "Array or nil")
    result = {}
    return result if keys.size > record.__member_count

    keys.each do |key|
      key = name_from(key) if Data === record
      index = index_of(record, key)
      break unless index

      result[key] = record.__at(index)
    end
    result
  end

  # The number of the member that a name or a position stands for, or nil.
  def self.index_of(record, key)
    return Primitive.class_of(record).__member_indices[key.to_sym] if Symbol === key || String === key

    index = Primitive.to_long(key)
    index += record.__member_count if index < 0
    index if index >= 0 && index < record.__member_count
  end

  # A Symbol or a String.
  def self.name_from(key) = Symbol === key ? key : String.try_convert(key) || Primitive.to_sym(key)

  def self.check_distinct(names)
    names.tally.each { |name, count| raise ArgumentError, "duplicate member: #{name}" if count > 1 }
  end
end

# The members of a Struct or Data class belong to the ancestor that `Struct.new` or `Data.define` made.
class Class
  def __members = @members || superclass.__members
  def __member_indices = @member_indices || superclass.__member_indices
  def __members_owner = @members ? self : superclass.__members_owner
  def __members_copy = __members.dup

  def __set_members(names)
    @members = names
    @member_indices = names.each_with_index.to_h
    @keyword_calls = []
  end

  # The flag is not a field, since the class may be frozen by now.
  def __first_keyword_call? = @keyword_calls.empty? && @keyword_calls << true
end

# Compares two members of `owner` and `other`, which may contain themselves.
def Primitive.members_equal?(a, b, owner, other)
  return true if Primitive.same?(a, b)
  return a == b ? true : false if Integer === a || Float === a || Symbol === a || String === a

  Primitive.recursive(:==, owner, other) { |is_recursive| is_recursive || a == b ? true : false }
end

def Primitive.members_eql?(a, b, owner, other)
  return true if Primitive.same?(a, b)
  return a.eql?(b) if Integer === a || Float === a || Symbol === a || String === a

  Primitive.recursive(:eql?, owner, other) { |is_recursive| is_recursive || a.eql?(b) ? true : false }
end
