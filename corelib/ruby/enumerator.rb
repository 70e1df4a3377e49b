# Enumerator: a method call put off until there is a block for it. Only `next` and its relatives need a Fiber.
class Enumerator
  include Enumerable

  def self.produce(initial = (absent = true), size: Float::INFINITY, &block)
    raise ArgumentError, "no block given" unless block

    size = Primitive.enumerator_size(size)
    __new_instance.__set_call(Producer.__new_instance.__set(absent ? [] : [initial], block), :each, [], nil, size)
  end

  def self.product(*enumerables, **options, &block)
    product = Product.new(*enumerables, **options)
    return product unless block

    product.each(&block)
    nil
  end

  def initialize(size = nil, &block)
    raise ArgumentError, "no block given" unless block

    __set_call(Generator.new(&block), :each, [], nil, Primitive.enumerator_size(size))
  end

  def initialize_copy(other)
    return self if Primitive.same?(self, other)

    Primitive.check_frozen(self)
    Primitive.check_same_class(self, other)
    other.__copy_to(self)
  end

  def each(*more, &block)
    return __with_arguments(more).each(&block) unless more.empty?
    return self unless block
    return __call_with_options(&block) if @options || !@method

    @receiver.__send__(@method, *@arguments, &block)
  end
  alias __each each

  def with_index(offset = (absent = true))
    return enum_for(:with_index, *(absent ? [] : [offset])) { size } unless block_given?

    index = (absent || offset.nil? ? 0 : Primitive.to_int(offset)) - 1
    __each { |*values| yield values.__as_element, index += 1 }
  end
  alias __with_index with_index

  def each_with_index(&block) = block ? __with_index(&block) : enum_for(:each_with_index) { size }

  def with_object(memo)
    return enum_for(:with_object, memo) { size } unless block_given?

    __each { |*values| yield values.__as_element, memo }
    memo
  end
  alias each_with_object with_object

  def size
    __check_initialized
    return @size unless Primitive.responds?(@size, :call)

    @options ? @size.call(*@arguments, **@options) : @size.call(*@arguments)
  end

  def +(other) = Chain.new(self, other)

  def next = __cursor.advance.__as_element
  def next_values = __cursor.advance
  def peek = __cursor.peek.dup.__as_element
  def peek_values = __cursor.peek.dup

  def feed(value)
    __cursor.feed(value)
    nil
  end

  def rewind
    Primitive.check_frozen(self)
    @receiver.rewind if Primitive.responds?(@receiver, :rewind)
    @cursor = nil
    self
  end

  def inspect
    name = Primitive.class_of(self)
    return "#<#{name}: uninitialized>" unless @method

    Primitive.recursive(:inspect, self) { |is_recursive| "#<#{name}: #{is_recursive ? "..." : __describe}>" }
  end

  def __set_call(receiver, method, arguments, options, size)
    @receiver = receiver
    @method = method
    @arguments = arguments
    @options = options
    @size = size
    @cursor = nil
    self
  end

  # All the elements, if the receiver can gather them faster than it yields them.
  def __all_at_once
    return unless Array === @receiver && @arguments.size == 1 && !@options

    count = @arguments[0]
    @receiver.__gather(@method, count) if Integer === count && count > 0 && __has_core?(:each)
  end

  def __copy_to(copy)
    __check_initialized
    raise TypeError, "can't copy execution context" if @cursor

    copy.__set_call(@receiver, @method, @arguments, @options, @size)
  end

  def __with_arguments(more) = dup.__set_call(@receiver, @method, @arguments + more, @options, nil)

  def __call_with_options(&)
    __check_initialized
    @receiver.__send__(@method, *@arguments, **@options, &)
  end

  def __check_initialized
    raise ArgumentError, "uninitialized enumerator" unless @method
  end

  def __cursor
    Primitive.check_frozen(self)
    @cursor ||= Primitive::Cursor.new(self)
  end

  def __describe = "#{Primitive.inspect(@receiver)}:#{@method}#{__describe_arguments(@arguments, @options)}"

  def __describe_arguments(arguments, options)
    last = arguments.last
    if !options && Hash === last && !last.empty? && last.keys.all?(Symbol)
      options = last
      arguments = arguments[0...-1]
    end
    parts = arguments.map { |argument| Primitive.inspect(argument) }
    options&.each { |key, value| parts << { key => value }.inspect[1...-1] }
    parts.empty? ? "" : "(#{parts.join(", ")})"
  end

  class Yielder
    def initialize(&block)
      raise LocalJumpError, "no block given" unless block

      @block = block
      self # rubocop:disable Lint/Void
    end

    def yield(*values) = @block.call(*values)

    def <<(value)
      @block.call(value)
      self
    end

    def to_proc = method(:yield).to_proc
  end

  class Generator
    include Enumerable

    def initialize(&block)
      raise LocalJumpError, "no block given" unless block

      @block = block
      self # rubocop:disable Lint/Void
    end

    def each(*arguments, &) = @block.call(Yielder.new(&), *arguments)
  end

  class Producer
    def each
      value = @initial.empty? ? @block.call : @initial[0]
      while true
        yield value
        value = @block.call(value)
      end
    rescue StopIteration
      value
    end

    def inspect = "#<Enumerator::Producer>"

    def __set(initial, block)
      @initial = initial
      @block = block
      self
    end
  end
end
Primitive.expect_fields(Enumerator, 6)

module Kernel
  def enum_for(method = :each, *arguments, **options, &size)
    method = Primitive.to_sym(method) unless Symbol === method
    Enumerator.__new_instance.__set_call(self, method, arguments, options.empty? ? nil : options, size)
  end
  alias to_enum enum_for
end
Primitive.keep_pristine(Object, :enum_for)

def Primitive.enumerator_size(size)
  return size if size.nil? || Primitive.responds?(size, :call) || (Float === size && size == Float::INFINITY)

  Primitive.to_int(size)
end
