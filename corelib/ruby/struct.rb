# Struct. The methods that touch every member come from Primitive::Members.
class Struct
  include Enumerable

  class << self
    def new(*names, keyword_init: nil, &block)
      constant = names.shift unless names.empty? || Symbol === names[0]
      constant = Primitive.to_str(constant) unless constant.nil?
      names = names.map { |name| Primitive.to_sym(name) }
      Primitive::Members.check_distinct(names)

      type = Primitive.bare_subclass(self)
      __register(constant, type) if constant
      Primitive::Members.install(type, names, true)
      type.__set_keyword_init(keyword_init.nil? ? nil : keyword_init ? true : false)
      __send__(:inherited, type)
      type.class_eval(&block) if block
      type
    end

    def __register(name, type)
      unless name.match?(/\A[[:upper:]][[:word:]]*\z/)
        raise NameError.new("identifier #{name} needs to be constant", name, receiver: self)
      end

      if const_defined?(name, false)
        Primitive.warn("redefining constant #{self}::#{name}")
        remove_const(name)
      end
      const_set(name, type)
    end

    def __set_keyword_init(keyword_init)
      @keyword_init = keyword_init
      singleton = singleton_class
      Primitive.adopt_method(singleton, :new, Class, :new)
      Primitive.adopt_method(singleton, :[], Class, :new)
      Primitive.adopt_method(singleton, :members, Class, :__members_copy)
      Primitive.adopt_method(singleton, :keyword_init?, Struct.singleton_class, :__keyword_init)
      Primitive.adopt_method(singleton, :inspect, Struct.singleton_class, :__inspect)
      Primitive.adopt_method(self, :__initialize_in_order, Struct, :__refuse_in_order) if keyword_init
    end

    def __keyword_init = @members ? @keyword_init : superclass.__keyword_init
    def __inspect = "#{Primitive.class_path(self)}#{"(keyword_init: true)" if __keyword_init}"
  end

  # A call site that passes only keywords goes straight to `__initialize_by_keywords`.
  def initialize(*values, **keywords)
    if keywords.empty?
      __initialize_in_order(values)
    else
      values.empty? ? __initialize_by_keywords(**keywords) : __initialize_in_order(values << keywords)
    end
  end

  def initialize_copy(other) = Primitive::Members.copy(self, other)

  def members = __class.__members.dup
  def size = __member_count
  alias length size

  def to_a = __values
  alias values to_a
  alias deconstruct to_a

  def to_h(&) = Primitive::Members.to_h(self, &)
  def deconstruct_keys(keys) = Primitive::Members.deconstruct_keys(self, keys)

  def [](key) = __at(__index(key))

  def []=(key, value)
    __put(__index(key), value)
  end

  def dig(key, *rest)
    index = Primitive::Members.index_of(self, key)
    value = index && __at(index)
    rest.empty? ? value : Primitive.dig(value, rest)
  end

  def values_at(*selectors)
    selectors.flat_map do |selector|
      Range === selector ? __values.values_at(selector) : [__at(__index(Primitive.to_int(selector)))]
    end
  end

  def each
    return enum_for(:each) { __member_count } unless block_given?

    index = 0
    while index < __member_count
      yield __at(index)
      index += 1
    end
    self
  end

  def each_pair
    return enum_for(:each_pair) { __member_count } unless block_given?

    __class.__members.each_with_index { |name, index| yield [name, __at(index)] }
    self
  end

  def select(&block) = block ? __values.select(&block) : enum_for(:select) { __member_count }
  alias filter select

  def ==(other) = Primitive.same?(self, other) || (__same_class?(other) && __equal_members?(other, other.__values))
  def eql?(other) = Primitive.same?(self, other) || (__same_class?(other) && __eql_members?(other, other.__values))
  def hash = Primitive.hash_members(self, __class, *__values)

  def inspect = Primitive::Members.describe(self, "struct", __class.__members)
  alias to_s inspect

  def __same_class?(other) = Struct === other && Primitive.same?(__class, other.__class)

  def __initialize_in_order(values)
    Kernel.raise ArgumentError, "struct size differs" if values.size > __member_count

    __fill(values)
  end

  def __refuse_in_order(values)
    return __fill(values) if values.empty?
    return __fill_from_hash(values[0]) if values.size == 1 && Hash === values[0]

    Primitive.wrong_count(values.size, 0)
  end

  def __initialize_by_keywords(**keywords)
    type = __class
    return __initialize_in_order([keywords]) if type.__keyword_init == false

    Primitive::Members.compile_keywords(type) do |names|
      <<~RUBY
        def __initialize_by_keywords(#{names.map { |name| "#{name}: nil" }.join(", ")}, **__others)
          __fill([#{names.join(", ")}])
          __put_keywords(__others) unless __others.empty?
        end
      RUBY
    end
    __fill_from_hash(keywords)
  end

  def __fill_from_hash(keywords)
    __fill([])
    __put_keywords(keywords)
  end

  def __put_keywords(keywords)
    unknown = []
    keywords.each do |key, value|
      index = Primitive::Members.index_of(self, key)
      index ? __put(index, value) : unknown << key
    end
    Kernel.raise ArgumentError, "unknown keywords: #{unknown.join(", ")}" unless unknown.empty?
  end

  def __index(key)
    return key if Integer === key && key >= 0 && key < __member_count

    Primitive::Members.index_of(self, key) || __no_member(key)
  end

  def __no_member(key)
    Kernel.raise NameError.new("no member '#{key}' in struct", key, receiver: self) if Symbol === key || String === key

    index = Primitive.to_long(key)
    Kernel.raise IndexError, "offset #{index} too #{index < 0 ? "small" : "large"} for struct(size:#{__member_count})"
  end
end
