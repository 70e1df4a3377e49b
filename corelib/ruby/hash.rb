# Hash: making one, its default, and reading by key. The internal symbol `:__absent` stands for a missing entry.
class Hash
  def self.[](*arguments)
    hash = __allocate
    if arguments.size == 1
      source = Primitive.try_convert(arguments[0], Hash, :to_hash)
      return hash.__update(source) if source

      pairs = Primitive.try_convert(arguments[0], Array, :to_ary)
      return hash.__store_pairs(pairs) if pairs
    end
    raise ArgumentError, "odd number of arguments for Hash" if arguments.size.odd?

    hash[arguments.shift] = arguments.shift until arguments.empty?
    hash
  end

  def __store_pairs(pairs)
    pairs.each_index do |index|
      element = pairs[index]
      pair = Primitive.try_convert(element, Array, :to_ary)
      raise ArgumentError, "wrong element type #{Primitive.type_name(element)} at #{index} (expected array)" unless pair
      raise ArgumentError, "invalid number of elements (#{pair.size} for 1..2)" if pair.empty? || pair.size > 2

      self[pair[0]] = pair[1]
    end
    self
  end

  def self.try_convert(object) = Primitive.try_convert(object, Hash, :to_hash)
  def self.ruby2_keywords_hash?(hash) = Primitive.ruby2_keywords_hash?(Primitive.check_type(hash, Hash))
  def self.ruby2_keywords_hash(hash) = Primitive.ruby2_keywords_hash(Primitive.check_type(hash, Hash))

  def initialize(default = (no_default = true; nil), capacity: 0, &block)
    Primitive.wrong_count(1, 0) if block && !no_default
    block ? __set_default_proc(block) : __set_default(default, false)
    Primitive.same?(capacity, 0) ? self : __reserve(capacity)
  end

  def default(key = (no_key = true))
    block = __default_proc
    return __default_value unless block

    block.call(self, key) unless no_key
  end

  def default=(value)
    __set_default(value, false)
  end

  def default_proc=(object)
    Primitive.check_frozen(self)
    if object.nil?
      __set_default(nil, false)
    else
      block = Proc === object || !Primitive.responds?(object, :to_proc) ? object : object.to_proc
      raise TypeError, "wrong default_proc type #{Primitive.class_of(object)} (expected Proc/nil)" unless Proc === block

      __set_default_proc(block)
    end
  end

  def __set_default_proc(block)
    arity = block.lambda? ? block.arity : 2
    if arity != 2 && (arity >= 0 || arity < -3)
      raise TypeError, "default_proc takes two arguments (2 for #{arity < 0 ? -arity - 1 : arity})"
    end

    __set_default(block, true)
  end

  def [](key)
    value = __lookup(key, :__absent)
    Primitive.same?(value, :__absent) ? default(key) : value
  end

  def fetch(key, default = (no_default = true))
    Primitive.warn("block supersedes default value argument") if block_given? && !no_default
    value = __lookup(key, :__absent)
    return value unless Primitive.same?(value, :__absent)
    return yield(key) if block_given?

    no_default ? raise(__key_error(key)) : default
  end
  alias __fetch fetch

  def __key_error(key)
    text = begin
      Primitive.inspect(key)
    rescue StandardError
      Kernel.instance_method(:to_s).bind_call(key)
    end
    KeyError.new("key not found: #{text.size > 65 ? "#{text[0, 62]}..." : text}", receiver: self, key: key)
  end

  def fetch_values(*keys, &block) = keys.__map { |key| __fetch(key, &block) }
  def values_at(*keys) = keys.__map { |key| self[key] }

  def dig(key, *rest)
    value = self[key]
    rest.empty? ? value : Primitive.dig(value, rest)
  end

  def delete(key)
    value = __remove(key, :__absent)
    return value unless Primitive.same?(value, :__absent)

    yield(key) if block_given?
  end

  def slice(*keys)
    result = __blank(keys.size)
    keys.__each do |key|
      value = __lookup(key, :__absent)
      result[key] = value unless Primitive.same?(value, :__absent)
    end
    result
  end

  def except(*keys)
    result = __copy
    keys.__each { |key| result.__remove(key, nil) }
    result
  end

  def to_hash = self
  def deconstruct_keys(_keys) = self
  def freeze = __freeze

  def to_proc
    hash = self
    ->(key) { hash[key] }
  end

  def flatten(depth = 1)
    depth = Primitive.to_long(depth)
    __pairs.flatten(depth)
  end

  def inspect
    Primitive.recursive(:inspect, self) do |is_recursive|
      next [].__listed("{...", "}") if is_recursive

      entries = []
      __each { |key, value| entries << [__label(key), Primitive.inspect(value)].join("") }
      entries.__listed("{", "}")
    end
  end
  alias to_s inspect

  # How `inspect` shows a key. A Symbol goes without quotes if it can be written so as a keyword.
  def __label(key)
    return [Primitive.inspect(key), " => "].join("") unless Symbol === key

    name = key.name
    is_plain = key.inspect.getbyte(1) != 34 && !name.start_with?("@", "$", "!")
    is_plain &&= !name.end_with?("+", "-", "*", "/", "`", "%", "^", "&", "|", "]", "<", "=", ">", "~", "@")
    [is_plain ? name : name.inspect, ": "].join("")
  end
end

module Kernel
  def Hash(object)
    return {} if object.nil?

    hash = Primitive.try_convert(object, Hash, :to_hash)
    return hash if hash
    return {} if Array === object && object.empty?

    raise TypeError, "can't convert #{Primitive.class_of(object)} into Hash"
  end
  module_function :Hash
end
