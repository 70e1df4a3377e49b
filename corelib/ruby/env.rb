# `ENV`, a Hash-like view of the process's environment.
ENV = Object.new

class << ENV
  include Enumerable

  def __text(value, role)
    text = Primitive.to_str(value)
    unless text.encoding.ascii_compatible?
      raise ArgumentError, "bad environment variable #{role}: ASCII incompatible encoding: #{text.encoding}"
    end
    raise ArgumentError, "bad environment variable #{role}: contains null byte" if Primitive.has_null_byte?(text)

    text
  end

  def __decode(bytes) = bytes && Primitive.external_text(bytes, Encoding.find("locale")).freeze

  def __pairs = Primitive.sys_environ.map { |name, value| [__decode(name), __decode(value)] }

  def __enumerator(name) = to_enum(name) { size }

  def [](name) = __decode(Primitive.sys_getenv(__text(name, "name")))
  alias __get []

  def store(name, value)
    name = __text(name, "name")
    if value.nil?
      Primitive.sys_unsetenv(name)
    else
      Primitive.check(Primitive.sys_setenv(name, __text(value, "value"), 1), "setenv(#{name})")
    end
    Primitive.forget_local_zone if name == "TZ"
    value
  end
  alias []= store
  alias __set store

  def fetch(name, default = (absent = true))
    Primitive.warn("block supersedes default value argument") if block_given? && !absent
    text = __text(name, "name")
    value = __get(text)
    return value if value
    return yield name if block_given?

    absent ? raise(KeyError.new("key not found: \"#{text}\"", receiver: self, key: name)) : default
  end

  def delete(name)
    text = __text(name, "name")
    value = __get(text)
    __set(text, nil)
    value || (yield name if block_given?)
  end

  def include?(name) = !__get(name).nil?
  alias member? include?
  alias key? include?
  alias has_key? include?

  def value?(value) = (text = String.try_convert(value)) && values.include?(text)
  alias has_value? value?

  def assoc(name) = (value = __get(name = __text(name, "name"))) && [name, value]
  def rassoc(value) = (text = String.try_convert(value)) && __pairs.rassoc(text)
  def key(value) = __pairs.rassoc(Primitive.to_str(value))&.first
  def keys = __pairs.map(&:first)
  def values = __pairs.map(&:last)
  def values_at(*names) = names.map { |name| __get(name) }
  def size = Primitive.sys_environ.size
  alias length size
  def empty? = size == 0
  def to_a = __pairs
  def to_hash = __pairs.to_h
  def to_h(&) = to_hash.to_h(&)
  def invert = to_hash.invert
  def except(*names) = to_hash.except(*names.map { |name| __text(name, "name") })
  def slice(*names) = names.to_h { |name| [name, __get(name)] }.compact
  def to_s = "ENV".encode(Encoding::US_ASCII)
  def inspect = "{#{__pairs.map { |name, value| "#{name.inspect} => #{value.inspect}" }.join(', ')}}"
  def rehash = nil

  def each(&block) = block ? to_hash.each(&block) && self : __enumerator(:each)
  alias each_pair each
  def each_key(&block) = block ? keys.each(&block) && self : __enumerator(:each_key)
  def each_value(&block) = block ? values.each(&block) && self : __enumerator(:each_value)

  def select(&block) = block ? to_hash.select(&block) : __enumerator(:select)
  alias filter select
  def reject(&block) = block ? to_hash.reject(&block) : __enumerator(:reject)

  def reject!
    return __enumerator(:reject!) unless block_given?

    self if __pairs.count { |name, value| yield(name, value) && delete(name) } > 0
  end

  def select! = block_given? ? reject! { |name, value| !yield(name, value) } : __enumerator(:select!)
  alias filter! select!
  def delete_if(&block) = block ? reject!(&block) || self : __enumerator(:delete_if)
  def keep_if(&block) = block ? select!(&block) || self : __enumerator(:keep_if)

  def clear = delete_if { true }

  def shift = __pairs.first&.tap { |name, _| __set(name, nil) }

  def update(*others)
    others.each do |other|
      next if Primitive.same?(other, self) && !block_given?

      Primitive.to_hash(other).each do |name, value|
        __set(name, block_given? && include?(name) ? yield(name, __get(name), value) : value)
      end
    end
    self
  end
  alias merge! update

  def replace(other)
    wanted = Primitive.to_hash(other).to_h { |name, value| [__text(name, "name"), __text(value, "value")] }
    update(wanted).keep_if { |name, _| wanted.key?(name) }
  end

  def freeze = raise(TypeError, "ENV cannot be frozen")

  def dup = raise(TypeError, "Cannot dup ENV, use ENV.to_h to get a copy of ENV as a hash")

  def clone(freeze: nil)
    if [nil, true, false].include?(freeze)
      raise TypeError, "Cannot clone ENV, use ENV.to_h to get a copy of ENV as a hash"
    end

    raise ArgumentError, "unexpected value for freeze: #{Primitive.class_of(freeze)}"
  end
end
