class Enumerator
  # Every way to take one element from each of several collections.
  class Product < Enumerator
    def initialize(*enumerables, **options) # rubocop:disable Lint/MissingSuper
      raise ArgumentError, "unknown keywords: #{options.keys.map(&:inspect).join(", ")}" unless options.empty?

      __set_parts(enumerables)
    end

    def initialize_copy(other) = super # rubocop:disable Lint/UselessMethodDefinition

    def each(&block)
      __extend_row([], &block) if block
      self
    end
    alias __each each

    def size
      sizes = __parts.map do |part|
        size = part.size if Primitive.responds?(part, :size)
        return 0 if Primitive.same?(size, 0)

        size
      end
      sizes.inject(1, :*) if sizes.all? { |size| Integer === size || (Float === size && size.infinite?) }
    end

    def rewind
      __parts.each { |part| part.rewind if Primitive.responds?(part, :rewind) }
      __set_parts(@parts)
    end

    def __set_parts(parts)
      @parts = parts
      __set_call(nil, :each, [], nil, nil)
    end

    def __extend_row(row, &block)
      missing = __parts.size - row.size
      return yield row if missing == 0

      part = @parts[row.size]
      unless Array === part && part.__has_core?(:each) && part.__has_core?(:each_entry)
        return part.each_entry { |element| __extend_row([*row, element], &block) }
      end

      index = -1
      while (index += 1) < part.size
        missing == 1 ? yield([*row, part[index]]) : __extend_row([*row, part[index]], &block)
      end
    end

    def __parts = @parts || raise(ArgumentError, "uninitialized product")
    def __copy_to(copy) = copy.__set_parts(__parts)
    def __describe = @parts.inspect
  end
end
