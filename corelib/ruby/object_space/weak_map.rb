# Maps that do not keep their keys alive, over the collector's weak tables.
module ObjectSpace
  class WeakMap
    include Enumerable

    def __table = (@table ||= Primitive.weak_table(false))

    def [](key) = Primitive.weak_get(__table, key, nil)

    def []=(key, value)
      Primitive.weak_set(__table, key, value)
      value # rubocop:disable Lint/Void
    end

    def key?(key) = !Primitive.same?(Primitive.weak_get(__table, key, __table), __table)
    alias include? key?
    alias member? key?

    def delete(key)
      value = Primitive.weak_delete(__table, key, __table)
      return value unless Primitive.same?(value, __table)

      yield key if block_given?
    end

    def size = Primitive.weak_size(__table)
    alias length size

    def keys = Primitive.weak_pairs(__table).map(&:first)
    def values = Primitive.weak_pairs(__table).map(&:last)

    def each
      Primitive.weak_pairs(__table).each { |key, value| yield key, value }
      self
    end
    alias each_pair each

    def each_key = each { |key, _| yield key }
    def each_value = each { |_, value| yield value }

    def inspect
      show = ->(object) { Primitive.mortal?(object) ? Primitive.any_to_s(object) : object.inspect }
      pairs = Primitive.weak_pairs(__table).map { |key, value| "#{show[key]} => #{show[value]}" }
      "#{Primitive.any_to_s(self).chop}#{": " unless pairs.empty?}#{pairs.join(", ")}>"
    end

    def freeze = __table && __freeze
  end

  class WeakKeyMap
    def __table = (@table ||= Primitive.weak_table(true))
    def __key(key) = Primitive.weak_equal_key(__table, key, false)

    def [](key) = Primitive.weak_get(__table, __key(key), nil)

    def []=(key, value)
      raise ArgumentError, "WeakKeyMap keys must be garbage collectable" unless Primitive.mortal?(key)

      Primitive.weak_set(__table, Primitive.weak_equal_key(__table, key, true), value)
      value # rubocop:disable Lint/Void
    end

    def __has?(key) = !Primitive.same?(Primitive.weak_get(__table, key, __table), __table)
    def key?(key) = __has?(__key(key))

    def getkey(key)
      known = __key(key)
      known if __has?(known)
    end

    def delete(key)
      value = Primitive.weak_delete(__table, __key(key), __table)
      return value unless Primitive.same?(value, __table)

      yield key if block_given?
    end

    def clear
      @table = nil
      self
    end

    def inspect = "#{Primitive.any_to_s(self).chop} size=#{Primitive.weak_size(__table)}>"
  end
end
