class StringIO
  # How many bytes are left to read.
  def __remaining
    raise IOError, "not opened for reading" unless @readable

    count = (@cursor.string&.bytesize || 0) - @cursor.position
    count > 0 ? count : 0
  end

  def __take(count, encoding)
    part = @cursor.string&.byteslice(@cursor.position, count) || +""
    @cursor.position += count
    part.force_encoding(encoding || Encoding::BINARY)
  end

  def __end_of_file = raise(EOFError, "end of file reached")

  def eof? = __remaining == 0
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

  def sysread(length = nil, buffer = nil) = read(length, buffer) || __end_of_file
  alias readpartial sysread

  def read_nonblock(length, buffer = nil, exception: true) = read(length, buffer) || (__end_of_file if exception)

  def pread(length, offset, buffer = nil)
    length = Primitive.to_long(length)
    raise ArgumentError, "negative string size (or size too big): #{length}" if length < 0
    return buffer || +"" if length == 0

    offset = Primitive.to_long(offset)
    raise Errno::EINVAL, "pread: Invalid offset argument: #{offset}" if offset < 0

    __remaining
    __end_of_file if offset >= __text.bytesize
    Primitive.deliver(__text.byteslice(offset, length).b, Primitive.to_buffer(buffer))
  end

  def getbyte = (@cursor.string.getbyte((@cursor.position += 1) - 1) if __remaining > 0)

  def getc
    return if __remaining == 0

    string = @cursor.string
    position = @cursor.position
    encoding = @cursor.encoding || string.encoding
    is_ascii = string.getbyte(position) < 128 && encoding.ascii_compatible?
    character = string.byteslice(position, is_ascii ? 1 : 8).force_encoding(encoding)
    character = character[0] unless is_ascii
    @cursor.position = position + character.bytesize
    character
  end

  def readbyte = getbyte || __end_of_file
  def readchar = getc || __end_of_file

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

  def readline(...) = gets(...) || __end_of_file

  def each_line(*arguments, chomp: false, **, &)
    block_given? ? __each_line(arguments, chomp, "each_line", &) : to_enum(:each_line, *arguments, chomp:)
  end
  alias each each_line

  def readlines(*arguments, chomp: false, **)
    [].tap { |lines| __each_line(arguments, chomp, "readlines") { |line| lines << line } }
  end

  def __each_line(arguments, chomp, name)
    separator, limit = Primitive.line_arguments(arguments)
    raise ArgumentError, "invalid limit: 0 for #{name}" if limit == 0

    while (line = __line(separator, limit, chomp))
      yield line
    end
    self
  end

  def __line(separator, limit, chomp)
    remaining = __remaining
    return __take(0, __encoding) if limit == 0

    paragraph = separator&.empty?
    remaining -= __newlines_at(@cursor.position).tap { |count| @cursor.position += count } if paragraph
    return if remaining == 0

    @cursor.lineno += 1
    start = @cursor.position
    encoding = __encoding
    separator = separator.encode(encoding) if !encoding.ascii_compatible? && separator&.ascii_only?
    found = paragraph ? __paragraph_end(start) : separator && Primitive.find_bytes(@cursor.string, separator, start)
    ending = found && (paragraph ? __newlines_at(found) : separator.bytesize)
    size = found ? found - start + ending : remaining
    return __take(__whole_characters(limit), encoding) if limit && limit < size
    return __take(size, encoding) unless chomp && found

    ending += 1 if (paragraph || separator == "\n") && found > start && __text.getbyte(found - 1) == 13
    line = __take(size - ending, encoding)
    @cursor.position += ending
    line
  end

  # The bytes of a run of LF and CRLF.
  def __newlines_at(position)
    count = 0
    while (byte = __text.getbyte(position + count)) == 10 || (byte == 13 && __text.getbyte(position + count + 1) == 10)
      count += 1
    end
    count
  end

  # The first newline that another follows.
  def __paragraph_end(position)
    position += 1 while (position = Primitive.find_bytes(__text, "\n", position)) && __newlines_at(position) == 1
    position
  end

  # The limit, raised to the end of the character that it cuts.
  def __whole_characters(limit)
    size = 0
    __text.byteslice(@cursor.position, limit + 8).force_encoding(__encoding).each_char do |character|
      break if (size += character.bytesize) >= limit
    end
    size
  end
end
