# Lazy enumerators, whose methods add a stage and compute nothing until a result is asked for.
class Enumerator
  # Each stage is a Proc that runs the stage before it, so whatever a stage counts starts afresh with every run.
  class Lazy < Enumerator
    def self.__over(source) = __new_instance.__set_stage(source, :each, proc { source.__size }, [source])

    def initialize(source, size = nil, &block) # rubocop:disable Lint/MissingSuper
      raise ArgumentError, "tried to call lazy new without a block" unless block

      generator = Generator.new do |yielder, *arguments|
        source.each(*arguments) { |*values| block.call(yielder, *values) }
      end
      __set_stage(generator, :each, size, [source, :each, []])
    end

    alias force to_a

    def lazy = self
    def eager = Enumerator.__new_instance.__set_call(self, :each, [], nil, proc { size })

    def to_enum(method = :each, *arguments, **options, &size)
      method = Primitive.to_sym(method)
      receiver = Lazy.__is_stage?(method) ? eager : self
      lazy = Lazy.__new_instance.__set_call(receiver, method, arguments, options.empty? ? nil : options, size)
      lazy.__set_origin([self, method, arguments])
    end
    alias enum_for to_enum

    def map(&block)
      __need_block(:map, block)
      __stage(:map, [], proc { size }) do |*arguments, &out|
        each(*arguments) { |*values| out.call(yield(*values)) }
      end
    end
    alias collect map

    def flat_map(&block)
      __need_block(:flat_map, block)
      __stage(:flat_map) do |*arguments, &out|
        each(*arguments) do |*values|
          mapped = yield(*values)
          is_lazy = Primitive.responds?(mapped, :force) && Primitive.responds?(mapped, :each)
          list = is_lazy ? mapped : Primitive.try_convert(mapped, Array, :to_ary)
          list ? list.each { |*inner| out.call(*inner) } : out.call(mapped)
        end
      end
    end
    alias collect_concat flat_map

    def select(&block)
      __need_block(:select, block)
      __element_stage(:select) { |element, out| out.call(element) if yield element }
    end
    alias filter select
    alias find_all select

    def reject(&block)
      __need_block(:reject, block)
      __element_stage(:reject) { |element, out| out.call(element) unless yield element }
    end

    def filter_map(&block)
      __need_block(:filter_map, block)
      __stage(:filter_map) do |*arguments, &out|
        each(*arguments) do |*values|
          mapped = yield(*values)
          out.call(mapped) if mapped
        end
      end
    end

    def grep(pattern, &) = __grep_stage(:grep, pattern, true, &)
    def grep_v(pattern, &) = __grep_stage(:grep_v, pattern, false, &)
    def compact = __element_stage(:compact) { |element, out| out.call(element) unless Primitive.same?(element, nil) }

    def take(count)
      limit = Primitive.to_long(count)
      raise ArgumentError, "attempt to take negative size" if limit < 0

      __stage(:take, [count], proc { (total = size) && (total < limit ? total : limit) }) do |*arguments, &out|
        left = limit
        next if left == 0

        __each_element(*arguments) do |element|
          out.call(element)
          break if (left -= 1) == 0
        end
      end
    end

    def take_while(&block)
      __need_block(:take_while, block)
      __stage(:take_while) do |*arguments, &out|
        each(*arguments) { |*values| yield(*values) ? out.call(values.__as_element) : break }
      end
    end

    def drop(count)
      limit = Primitive.to_long(count)
      raise ArgumentError, "attempt to drop negative size" if limit < 0

      __stage(:drop, [count], proc { (total = size) && (total < limit ? 0 : total - limit) }) do |*arguments, &out|
        left = limit
        __each_element(*arguments) { |element| left > 0 ? left -= 1 : out.call(element) }
      end
    end

    def drop_while(&block)
      __need_block(:drop_while, block)
      __stage(:drop_while) do |*arguments, &out|
        dropping = true
        each(*arguments) { |*values| out.call(values.__as_element) unless (dropping &&= yield(*values)) }
      end
    end

    def uniq
      __stage(:uniq) do |*arguments, &out|
        seen = {}
        __each_element(*arguments) do |element|
          key = block_given? ? yield(element) : element
          next if seen.key?(key)

          seen[key] = true
          out.call(element)
        end
      end
    end

    def zip(*others)
      return super if block_given?

      lists = Primitive.zip_lists(others)
      __stage(:zip, others, proc { size }) do |*arguments, &out|
        sources = lists || Primitive.zip_sources(others)
        index = -1
        __each_element(*arguments) do |element|
          index += 1
          out.call([element, *sources.map { |source| source[index] }])
        end
      end
    end

    def with_index(offset = 0)
      __stage(:with_index, [offset], proc { size }) do |*arguments, &out|
        index = (offset.nil? ? 0 : Primitive.to_int(offset)) - 1
        __each_element(*arguments) do |element|
          index += 1
          next out.call([element, index]) unless block_given?

          yield element, index
          out.call(element)
        end
      end
    end

    def chunk(...) = super.lazy
    def chunk_while(...) = super.lazy
    def slice_after(...) = super.lazy
    def slice_before(...) = super.lazy
    def slice_when(...) = super.lazy
    def chain(...) = super.lazy
    def +(other) = super.lazy

    # Whether the method is Lazy's own version of one that walks the collection.
    def self.__is_stage?(method)
      %i[
        map collect flat_map collect_concat select find_all filter filter_map reject grep grep_v zip take take_while
        drop drop_while uniq with_index
      ].include?(method)
    end

    # `origin` is what `inspect` shows: the source, and perhaps the method that was called on it and its arguments.
    def __set_stage(receiver, method, size, origin) = __set_call(receiver, method, [], nil, size).__set_origin(origin)

    def __set_origin(origin)
      @origin = origin
      self
    end

    def __stage(name, arguments = [], size = nil, &run)
      Lazy.__new_instance.__set_stage(run, :call, size, [self, name, arguments])
    end

    def __element_stage(name, shown = [])
      __stage(name, shown) { |*arguments, &out| __each_element(*arguments) { |element| yield element, out } }
    end

    def __grep_stage(name, pattern, wanted, &block)
      __element_stage(name, [pattern]) do |element, out|
        matches = pattern === element
        out.call(block ? yield(element) : element) if matches ? wanted : !wanted
      end
    end

    def __need_block(name, block)
      raise ArgumentError, "tried to call lazy #{name} without a block" unless block
    end

    def __describe
      source, name, arguments = @origin
      "#{Primitive.inspect(source)}#{":#{name}#{__describe_arguments(arguments, nil)}" if name}"
    end
  end
end
Primitive.keep_pristine(Enumerator::Lazy, :enum_for)
