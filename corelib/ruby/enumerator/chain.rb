class Enumerator
  # Several collections, one after another.
  class Chain < Enumerator
    def initialize(*enumerables) # rubocop:disable Lint/MissingSuper
      __set_parts(enumerables)
    end

    def each(*arguments, &block)
      return arguments.empty? ? self : enum_for(:each, *arguments) unless block

      __parts.each_with_index do |part, index|
        @reached = index + 1 unless frozen?
        part.each(*arguments, &block)
      end
      self
    end
    alias __each each

    def size
      __parts.inject(0) do |total, part|
        size = part.size
        return size unless Integer === size

        total + size
      end
    end

    def rewind
      __parts.first(@reached).reverse_each { |part| part.rewind if Primitive.responds?(part, :rewind) }
      __set_parts(@parts)
    end

    def __set_parts(parts)
      @parts = parts
      @reached = 0
      __set_call(nil, :each, [], nil, nil)
    end

    def __parts = @parts || raise(ArgumentError, "uninitialized chain")
    def __copy_to(copy) = copy.__set_parts(__parts)
    def __describe = @parts.inspect
  end
end
