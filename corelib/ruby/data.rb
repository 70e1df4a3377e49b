# Data. The methods that touch every member come from Primitive::Members.
#
# A call site of `new`, `initialize` or `with` that passes only keywords skips the method below, and so needs no Hash:
# it goes to `Class#new`, `__initialize_by_keywords` or `__with_by_keywords`.
class Data
  class << self
    undef_method :new

    def define(*names, &block)
      names = names.map { |name| Primitive.to_sym(name) }
      names.each { |name| raise ArgumentError, "invalid data member: #{name}" if name.end_with?("=") }
      Primitive::Members.check_distinct(names)

      type = Primitive.bare_subclass(self)
      Primitive::Members.install(type, names, false)
      singleton = type.singleton_class
      Primitive.adopt_method(singleton, :new, Data.singleton_class, :__build)
      Primitive.adopt_method(singleton, :[], Data.singleton_class, :__build)
      Primitive.adopt_method(singleton, :members, Class, :__members_copy)
      singleton.undef_method(:define)
      __send__(:inherited, type)
      type.class_eval(&block) if block
      type
    end

    def __build(*values, **keywords, &)
      record = __new_instance
      if keywords.empty?
        record.__initialize_in_order(values, &)
      else
        Primitive.wrong_count(values.size + 1, 0) unless values.empty?
        record.__send__(:initialize, **keywords, &)
      end
      record
    end

    def __compile_keywords
      Primitive::Members.compile_keywords(self) do |names|
        indices = (0...names.size).to_a
        pass_on = names.map { |name| "#{name}: #{name}" }.join(", ")
        <<~RUBY
          def __initialize_in_order(values, &)
            return __initialize_some(values, &) unless values.size == #{names.size}

            __send__(:initialize, #{indices.map { |i| "#{names[i]}: values[#{i}]" }.join(", ")}, &)
          end

          def __initialize_by_keywords(#{Primitive::Members.optional_keywords(names)}, **__others)
            unless __others.empty? && #{indices.map { |i| "__no#{i}.nil?" }.join(" && ")}
              __given = {}
              #{indices.map { |i| "__given[:#{names[i]}] = #{names[i]} unless __no#{i}" }.join("; ")}
              return __fill_from_hash(__given.update(__others))
            end
            __fill([#{names.join(", ")}])
            __freeze
            nil
          end

          def __with_by_keywords(#{indices.map { |i| "#{names[i]}: @m#{i}" }.join(", ")}, **__others)
            __copy = __class.__new_instance
            if __others.empty?
              __copy.__send__(:initialize, #{pass_on})
            else
              __copy.__send__(:initialize, #{pass_on}, **__others)
            end
            __copy
          end
        RUBY
      end
    end
  end

  def initialize(*values, **keywords)
    if values.empty?
      __initialize_by_keywords(**keywords)
    elsif values.size == 1 && Hash === values[0] && keywords.empty?
      __fill_from_hash(values[0])
    else
      Primitive.wrong_count(values.size, 0)
    end
  end

  def initialize_copy(other) = Primitive::Members.copy(self, other).__freeze

  def with(*values, **changes)
    Primitive.wrong_count(values.size, 0) unless values.empty?
    changes.empty? ? self : __with_by_keywords(**changes)
  end

  def members = __class.__members.dup
  def deconstruct = __values
  def to_h(&) = Primitive::Members.to_h(self, &)
  def deconstruct_keys(keys) = Primitive::Members.deconstruct_keys(self, keys)

  def ==(other) = Primitive.same?(self, other) || (__same_class?(other) && __equal_members?(other, other.__values))
  def eql?(other) = Primitive.same?(self, other) || (__same_class?(other) && __eql_members?(other, other.__values))
  def hash = Primitive.hash_members(self, __class, *__values)

  def inspect = Primitive::Members.describe(self, "data", __class.__members)
  alias to_s inspect

  def __same_class?(other) = Data === other && Primitive.same?(__class, other.__class)

  def __initialize_in_order(values, &)
    __class.__compile_keywords
    __initialize_some(values, &)
  end

  def __initialize_some(values, &)
    count = __member_count
    if values.size > count
      expected = count == 0 ? 0 : "0..#{count}"
      Primitive.wrong_count(values.size, expected)
    end

    __send__(:initialize, **__class.__members.first(values.size).zip(values).to_h, &)
  end

  def __initialize_by_keywords(**keywords)
    __class.__compile_keywords
    __fill_from_hash(keywords)
  end

  def __with_by_keywords(**changes)
    copy = __class.__new_instance
    copy.__send__(:initialize, **Primitive::Members.to_h(self).update(changes))
    copy
  end

  def __fill_from_hash(keywords)
    Primitive.check_frozen(self)
    __fill([])
    given = []
    unknown = []
    keywords.each do |key, value|
      name = Primitive::Members.name_from(key)
      index = Primitive::Members.index_of(self, name)
      index ? __put(index, value) : unknown << name
      given << name.to_sym
    end
    missing = __class.__members - given
    __refuse_keywords("missing", missing) unless missing.empty?
    __freeze
    __refuse_keywords("unknown", unknown) unless unknown.empty?
  end

  def __refuse_keywords(problem, keys)
    Kernel.raise ArgumentError, "#{problem} keyword#{"s" if keys.size > 1}: #{keys.map(&:inspect).join(", ")}"
  end
end
