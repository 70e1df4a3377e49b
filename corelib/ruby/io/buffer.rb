# `@size` bytes of `@memory`, from `@base`. A slice is valid while its `@source` still has those bytes.
class IO::Buffer
  include Comparable

  class LockedError < RuntimeError; end
  class AllocationError < RuntimeError; end
  class AccessError < RuntimeError; end
  class InvalidatedError < RuntimeError; end
  class MaskError < ArgumentError; end

  PAGE_SIZE = Primitive.page_size
  DEFAULT_SIZE = 65_536
  EXTERNAL = 1
  INTERNAL = 2
  MAPPED = 4
  SHARED = 8
  LOCKED = 32
  PRIVATE = 64
  READONLY = 128
  LITTLE_ENDIAN = HOST_ENDIAN = 4
  BIG_ENDIAN = NETWORK_ENDIAN = 8

  class << self
    def for(string, &)
      string = Primitive.to_str(string)
      writable = block_given? && !string.frozen?
      memory = writable ? string : string.dup
      buffer = __new_instance.__hold(memory, memory.bytesize, EXTERNAL | (writable ? 0 : READONLY), 0, memory)
      block_given? ? buffer.__lend(&) : buffer
    end

    def string(length, &)
      length = Primitive.to_long(length)
      raise ArgumentError, "negative string size (or size too big)" if length < 0
      raise LocalJumpError, "no block given" unless block_given?

      ("\0".b * length).tap { |text| self.for(text, &) }
    end

    def map(file, size = nil, offset = 0, flags = 0)
      raise ArgumentError, "Size can't be zero!" if !size.nil? && __count(size, "Size") == 0

      available = file.size
      raise ArgumentError, "Invalid negative or zero file size!" if available <= 0
      raise ArgumentError, "Size can't be larger than file size!" if size && size > available

      offset = __count(Primitive.to_long(offset), "Offset")
      raise ArgumentError, "Offset too large!" if offset + (size || 1) > available

      size ||= available - offset
      flags = MAPPED | (flags & READONLY) | (flags & PRIVATE == 0 ? EXTERNAL | SHARED : PRIVATE)
      memory = Primitive.sys_mmap(file.fileno, size, offset, flags & READONLY == 0, flags & SHARED != 0)
      __new_instance.__hold(Primitive.check(memory, "io_buffer_map_file:mmap"), size, flags)
    end

    def size_of(type) = Array === type ? type.sum { |one| size_of(one) } : __layout(type)[1]

    def __count(value, name)
      raise TypeError, "not an Integer" unless Integer === value

      value < 0 ? raise(ArgumentError, "#{name} can't be negative!") : Primitive.to_long(value)
    end

    # The `pack` directive of a type, and its size.
    def __layout(type)
      @layouts ||= { U8: "C", S8: "c", u16: "S<", U16: "S>", s16: "s<", S16: "s>", u32: "L<", U32: "L>", s32: "l<", S32: "l>",
                     u64: "Q<", U64: "Q>", s64: "q<", S64: "q>", f32: "e", F32: "g", f64: "E", F64: "G" }
                   .transform_values { |directive| [directive, [0].pack(directive).bytesize] }
      @layouts[type] or raise ArgumentError, "Invalid type name!"
    end
  end

  def initialize(size = DEFAULT_SIZE, flags = (usual = true))
    size = IO::Buffer.__count(size, "Size")
    __allocate_bytes("".b, size, usual ? nil : IO::Buffer.__count(flags, "Flags"))
  end

  def initialize_copy(other) = __allocate_bytes(other.get_string, other.size, nil)

  def __allocate_bytes(start, size, flags)
    return __hold(nil, 0, 0) if size == 0

    flags ||= size < PAGE_SIZE ? INTERNAL : MAPPED
    raise AllocationError, "Could not allocate buffer!" if flags & (INTERNAL | MAPPED) == 0

    __hold(start.ljust(size, "\0"), size, flags)
  end

  def __hold(memory, size, flags, base = 0, source = nil)
    @memory = memory
    @size = size
    @flags = flags
    @base = base
    @source = source
    self
  end

  def __lend
    yield self
  ensure
    __hold(nil, 0, 0)
  end

  def __has?(memory, reach) = Primitive.same?(memory, @memory) && reach <= @size

  def size = @size
  def empty? = @size == 0
  def null? = @memory.nil?
  def external? = @flags & EXTERNAL != 0
  def internal? = @flags & INTERNAL != 0
  def mapped? = @flags & MAPPED != 0
  def shared? = @flags & SHARED != 0
  def locked? = @flags & LOCKED != 0
  def private? = @flags & PRIVATE != 0
  def readonly? = @flags & READONLY != 0

  def valid?
    String === @source ? @base + @size <= @source.bytesize : @source.nil? || @source.__has?(@memory, @base + @size)
  end

  def locked
    raise LockedError, "Buffer already locked!" if locked?

    begin
      @flags |= LOCKED
      yield self
    ensure
      @flags &= ~LOCKED
    end
  end

  def free = locked? ? raise(LockedError, "Buffer is locked!") : __hold(nil, 0, 0)

  def transfer
    raise LockedError, "Cannot transfer ownership of locked buffer!" if locked?

    Primitive.class_of(self).__new_instance.__hold(@memory, @size, @flags, @base, @source).tap { free }
  end

  def resize(size)
    size = IO::Buffer.__count(size, "Size")
    raise LockedError, "Cannot resize locked buffer!" if locked?
    raise AccessError, "Cannot resize external buffer!" if external?

    __allocate_bytes(get_string(0, [size, @size].min), size, null? || @source ? nil : @flags)
  end

  def slice(offset = nil, length = nil)
    offset, length = __range(offset, length)
    Primitive.class_of(self).__new_instance.__hold(@memory, length, @flags & READONLY, @base + offset, @source || self)
  end

  def __range(offset, length)
    raise InvalidatedError, "Buffer has been invalidated!" unless valid?

    offset = offset.nil? ? 0 : IO::Buffer.__count(offset, "Offset")
    raise ArgumentError, "The given offset is bigger than the buffer size!" if length.nil? && offset > @size

    length = length.nil? ? @size - offset : IO::Buffer.__count(length, "Length")
    raise ArgumentError, "Specified offset+length is bigger than the buffer size!" if offset + length > @size

    [offset, length]
  end

  def get_string(offset = nil, length = nil, encoding = nil)
    offset, length = __range(offset, length)
    Primitive.memory_read(@memory, @base + offset, length).force_encoding(encoding || Encoding::BINARY)
  end

  def __store(bytes, offset)
    raise AccessError, "Buffer is not writable!" if readonly? || frozen?

    offset, length = __range(offset, bytes.bytesize)
    Primitive.memory_write(@memory, @base + offset, bytes)
    length
  end

  def set_string(string, offset = nil, length = nil, source_offset = nil)
    copy(IO::Buffer.for(string), offset, length, source_offset)
  end

  def copy(source, offset = nil, length = nil, source_offset = nil)
    __store(__other(source).get_string(source_offset, length), offset)
  end

  def clear(value, offset = nil, length = nil) = __store([value].pack("C") * __range(offset, length)[1], offset) && self

  def __other(buffer) = Primitive.check_type(buffer, IO::Buffer)

  def <=>(other) = (size <=> __other(other).size).nonzero? || get_string <=> other.get_string

  def to_s
    names = { NULL: null?, EXTERNAL: external?, INTERNAL: internal?, MAPPED: mapped?,
              FILE: @memory && !(String === @memory) && !@source, SHARED: shared?, LOCKED: locked?,
              READONLY: readonly?, PRIVATE: private?, SLICE: @source, INVALID: !valid? }
    flags = names.filter_map { |name, on| " #{name}" if on }.join
    format("#<%s 0x%016x+%d%s>", Primitive.class_of(self), Primitive.memory_address(@memory) + @base, @size, flags)
  end

  def inspect
    return to_s if empty? || !valid?

    "#{self}\n#{hexdump(0, 512)}#{"\n(and #{@size - 512} more bytes not printed)" if @size > 512}"
  end

  def hexdump(offset = 0, length = nil, width = 16)
    raise ArgumentError, "Width must be at least 1!" if IO::Buffer.__count(width, "Width") < 1
    return if null? || !valid?

    get_string(offset, [length, @size - offset].compact.min).bytes.each_slice(width).with_index.map do |row, index|
      digits = row.map { |byte| format(" %02x", byte) }.join.ljust(width * 3)
      format("0x%08x %s %s", offset + (index * width), digits, row.map { |byte| byte.between?(32, 126) ? byte : 46 }.pack("C*"))
    end.join("\n")
  end
end
