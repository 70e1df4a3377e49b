class StringIO
  def __unreadable = raise(IOError, "not opened for reading")

  # How many bytes are left to read.
  def __remaining
    cursor = @readable ? @cursor : __unreadable
    count = (cursor.string&.bytesize || 0) - cursor.position
    count > 0 ? count : 0
  end

  def __take(count, encoding)
    part = @cursor.string&.byteslice(@cursor.position, count) || +""
    @cursor.position += count
    part.force_encoding(encoding || Encoding::BINARY)
  end

  def eof?
    cursor = @readable ? @cursor : __unreadable
    cursor.position >= (cursor.string&.bytesize || 0)
  end
  alias eof eof?

  def read(length = nil, buffer = nil)
    remaining = __remaining
    if Integer === length && length > 0 && buffer.nil? && length.bit_length < 63
      return remaining == 0 ? nil : __take(length < remaining ? length : remaining, nil)
    end

    buffer = Primitive.to_buffer(buffer) unless buffer.nil?
    return buffer ? buffer.replace(__take(remaining, __encoding)) : __take(remaining, __encoding) if length.nil?

    length = Primitive.to_length(length)
    bytes = Primitive.deliver(__take([length, remaining].min, nil), buffer)
    bytes unless remaining == 0 && length > 0
  end

  def sysread(length = nil, buffer = nil) = read(length, buffer) || Primitive.end_of_file
  alias readpartial sysread

  def read_nonblock(length, buffer = nil, exception: true) = read(length, buffer) || (Primitive.end_of_file if exception)

  def pread(length, offset, buffer = nil)
    length = Primitive.to_long(length)
    raise ArgumentError, "negative string size (or size too big): #{length}" if length < 0
    return buffer || +"" if length == 0

    offset = Primitive.to_long(offset)
    raise Errno::EINVAL, "pread: Invalid offset argument: #{offset}" if offset < 0

    __remaining
    Primitive.end_of_file if offset >= __text.bytesize
    Primitive.deliver(__text.byteslice(offset, length).b, Primitive.to_buffer(buffer))
  end

  def getbyte
    cursor = @readable ? @cursor : __unreadable
    byte = cursor.string&.getbyte(position = cursor.position)
    cursor.position = position + 1 if byte
    byte
  end

  def getc
    cursor = @readable ? @cursor : __unreadable
    character = Primitive.string_io_character(cursor.string, position = cursor.position, cursor.encoding)
    cursor.position = position + character.bytesize if character
    character
  end

  def readbyte = getbyte || Primitive.end_of_file
  def readchar = getc || Primitive.end_of_file

  def each_byte
    return to_enum(:each_byte) unless block_given?

    yield getbyte while __remaining > 0
    self
  end

  def each_char
    return to_enum(:each_char) unless block_given?

    yield getc while __remaining > 0
    self
  end

  def each_codepoint = block_given? ? each_char { |character| yield character.ord } : to_enum(:each_codepoint)

  def gets(*arguments, chomp: false, **)
    separator, limit = Primitive.line_arguments(arguments)
    Primitive.set_last_line(__line(separator, limit, chomp))
  end

  def readline(...) = gets(...) || Primitive.end_of_file

  def each_line(*arguments, chomp: false, **, &)
    block_given? ? __each_line(arguments, chomp, "each_line", &) : to_enum(:each_line, *arguments, chomp:)
  end
  alias each each_line

  def readlines(*arguments, chomp: false, **)
    [].tap { |lines| __each_line(arguments, chomp, "readlines") { |line| lines << line } }
  end

  def __each_line(arguments, chomp, name, &) = Primitive.each_line(self, *Primitive.line_arguments(arguments), chomp, name, &)

  def __line(separator, limit, chomp)
    cursor = @readable ? @cursor : __unreadable
    return __take(0, __encoding) if limit && limit == 0

    line, cursor.position = Primitive.string_io_line(cursor.string, cursor.position, cursor.encoding, separator, limit, chomp)
    cursor.lineno += 1 if line
    line
  end
end
