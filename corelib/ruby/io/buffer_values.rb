# Numbers in a buffer, masks, and transfers to and from an IO.
class IO::Buffer
  def __directive(type, offset)
    layout = IO::Buffer.__layout(type)
    return layout if IO::Buffer.__count(offset, "Offset") + layout[1] <= @size

    raise ArgumentError, "Type extends beyond end of buffer! (offset=#{offset} > size=#{@size})"
  end

  def get_value(type, offset)
    directive, width = __directive(type, offset)
    get_string(offset, width).unpack1(directive)
  end

  def set_value(type, offset, value) = offset + __store([value].pack(__directive(type, offset)[0]), offset)

  def get_values(types, offset)
    raise ArgumentError, "Argument buffer_types should be an array!" unless Array === types

    types.map { |type| get_value(type, offset).tap { offset += IO::Buffer.size_of(type) } }
  end

  def set_values(types, offset, values)
    raise ArgumentError, "Argument buffer_types should be an array!" unless Array === types
    raise ArgumentError, "Argument values should be an array!" unless Array === values
    raise ArgumentError, "Argument buffer_types and values should have equal length!" unless types.size == values.size

    types.zip(values).inject(offset) { |position, (type, value)| set_value(type, position, value) }
  end

  def each(type = :U8, offset = 0, count = nil)
    return to_enum(:each, type, offset, count) unless block_given?

    width = IO::Buffer.size_of(type)
    count = count.nil? ? (@size - offset) / width : IO::Buffer.__count(count, "Count")
    count.times { |index| yield offset + (index * width), get_value(type, offset + (index * width)) }
    self
  end

  def values(type = :U8, offset = 0, count = nil) = each(type, offset, count).map { |_, value| value }

  def each_byte(offset = 0, count = nil)
    block_given? ? each(:U8, offset, count) { |_, byte| yield byte } : to_enum(:each_byte, offset, count)
  end

  def __masked(mask)
    raise MaskError, "Zero-length mask given!" if __other(mask).empty?

    pattern = mask.get_string
    get_string.bytes.each_with_index.map { |byte, index| yield byte, pattern.getbyte(index % pattern.bytesize) }.pack("C*")
  end

  def __overlaps?(memory, from, to) = Primitive.same?(memory, @memory) && from < @base + @size && @base < to

  def __mask!(mask, &)
    bytes = __masked(mask, &)
    raise MaskError, "Mask overlaps source buffer!" if mask.__overlaps?(@memory, @base, @base + @size)

    __store(bytes, 0) && self
  end

  def __with(bytes) = IO::Buffer.__new_instance.__allocate_bytes(bytes, bytes.bytesize, nil)
  def __inverted = get_string.bytes.map(&:~).pack("C*")

  def &(other) = __with(__masked(other) { |byte, mask| byte & mask })
  def |(other) = __with(__masked(other) { |byte, mask| byte | mask })
  def ^(other) = __with(__masked(other) { |byte, mask| byte ^ mask })
  def ~ = __with(__inverted)
  def and!(other) = __mask!(other) { |byte, mask| byte & mask }
  def or!(other) = __mask!(other) { |byte, mask| byte | mask }
  def xor!(other) = __mask!(other) { |byte, mask| byte ^ mask }
  def not! = __store(__inverted, 0) && self

  # Moves at least `length` bytes, or whatever one step moves. The block is given the place in the buffer and the
  # bytes moved so far. Gives the count, or a negated `errno`.
  def __move(length, offset)
    offset, length = __range(offset, length)
    moved = yield offset, 0
    moved += yield offset + moved, moved while moved < length
    moved
  rescue EOFError
    moved || 0
  rescue SystemCallError => e
    -e.errno
  end

  def read(io, length = nil, offset = nil) = __move(length, offset) { |at| __store(io.sysread(@size - at), at) }
  def write(io, length = nil, offset = nil) = __move(length, offset) { |at| io.syswrite(get_string(at)) }

  def pread(io, from, length = nil, offset = nil)
    __move(length, offset) { |at, moved| __store(io.pread(@size - at, from + moved), at) }
  end

  def pwrite(io, from, length = nil, offset = nil)
    __move(length, offset) { |at, moved| io.pwrite(get_string(at), from + moved) }
  end
end
