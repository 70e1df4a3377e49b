# Reads bytes and characters from an IO, and pushes them back. Lines are in `lines.rb`.
def Primitive.to_length(length)
  length = Primitive.to_long(length)
  length < 0 ? raise(ArgumentError, "negative length #{length} given") : length
end

def Primitive.to_buffer(buffer)
  return if buffer.nil?

  buffer = Primitive.to_str(buffer)
  Primitive.check_frozen(buffer)
  buffer
end

def Primitive.end_of_file = raise(EOFError, "end of file reached")

# Gives binary input in the program's buffer if there is one, which keeps its encoding.
def Primitive.deliver(bytes, buffer) = buffer ? buffer.replace(bytes.force_encoding(buffer.encoding)) : bytes

class IO
  def __prepare_read
    return true if @reading

    __fd
    raise IOError, "not opened for reading" unless @readable

    __flush if @writable
    @writer.flush if @writer
    @buffering = false
    @reading = true
  end

  # Waits for more input, and says whether there was any.
  def __fill(most = 8192)
    while (result = Primitive.stream_fill(@stream, most)) < 0
      result == -Primitive::EAGAIN || result == -Primitive::EINTR ? __await(READABLE) : __check(result, "io_fread")
    end
    result > 0
  end

  def __peek(index)
    nil while (byte = Primitive.stream_peek(@stream, index)).nil? && __fill
    byte
  end

  def __source_encoding = @external || Encoding.default_external

  # Bytes that were read, as the text that the program gets.
  def __decode(bytes)
    bytes.force_encoding(__source_encoding)
    bytes = bytes.encode(@internal, **@conversion) if @internal
    @newline == :universal ? bytes.encode(universal_newline: true) : bytes
  end

  def __take(count) = Primitive.stream_take(@stream, count)

  def read(length = nil, buffer = nil)
    bytes = Primitive.stream_read(@stream, length) if @reading && buffer.nil?
    return bytes if bytes

    length = Primitive.to_length(length) unless length.nil?
    buffer = Primitive.to_buffer(buffer)
    __prepare_read
    return buffer ? buffer.replace(__read_rest) : __read_rest unless length

    while (missing = length - Primitive.stream_available(@stream)) > 0
      break unless __fill([missing, 1 << 20].min)
    end
    bytes = Primitive.deliver(__take(length), buffer)
    bytes unless bytes.empty? && length > 0
  end

  def __read_rest
    nil while __fill([[Primitive.stream_available(@stream), 16_384].max, 1 << 24].min)
    __decode(__take(Primitive.stream_available(@stream)))
  end

  def readpartial(length, buffer = nil)
    length = Primitive.to_length(length)
    buffer = Primitive.to_buffer(buffer)
    __prepare_read
    __fill([length, 1 << 20].min) if length > 0 && Primitive.stream_available(@stream) == 0
    bytes = Primitive.deliver(__take(length), buffer)
    bytes.empty? && length > 0 ? Primitive.end_of_file : bytes
  end

  def read_nonblock(length, buffer = nil, exception: true)
    Primitive.to_flag(exception, :exception)
    length = Primitive.to_length(length)
    buffer = Primitive.to_buffer(buffer)
    __prepare_read
    if length > 0 && Primitive.stream_available(@stream) == 0
      __set_nonblocking
      result = Primitive.stream_fill(@stream, [length, 1 << 20].min)
      return exception ? raise(EAGAINWaitReadable, "read would block") : :wait_readable if result == -Primitive::EAGAIN

      __check(result)
    end
    bytes = Primitive.deliver(__take(length), buffer)
    bytes.empty? && length > 0 ? (Primitive.end_of_file if exception) : bytes
  end

  def sysread(length, buffer = nil)
    length = Primitive.to_long(length)
    raise ArgumentError, "negative length" if length < 0

    buffer = Primitive.to_buffer(buffer)
    return buffer || "".b if length == 0

    __prepare_read
    raise IOError, "sysread for buffered IO" if Primitive.stream_available(@stream) > 0

    __fill(length)
    bytes = Primitive.deliver(__take(length), buffer)
    bytes.empty? ? Primitive.end_of_file : bytes
  end

  def pread(length, offset, buffer = nil)
    length = Primitive.to_long(length)
    offset = Primitive.to_long(offset)
    raise ArgumentError, "negative string size (or size too big)" if length < 0

    buffer = Primitive.to_buffer(buffer)
    return buffer || "".b if length == 0

    __prepare_read
    bytes = Primitive.deliver(__check(Primitive.sys_pread(@fd, length, offset)), buffer)
    bytes.empty? ? Primitive.end_of_file : bytes
  end

  def eof? = __prepare_read && __peek(0).nil?
  alias eof eof?

  def getbyte
    __prepare_read
    byte = __peek(0)
    Primitive.stream_skip(@stream, 1)
    byte
  end
  alias __getbyte getbyte

  def readbyte = __getbyte || Primitive.end_of_file

  def each_byte
    return to_enum(:each_byte) unless block_given?

    while (byte = __getbyte)
      yield byte
    end
    self
  end

  def getc
    __prepare_read unless @reading
    return unless (byte = Primitive.stream_peek(@stream, 0) || __peek(0))

    encoding = @external || __source_encoding
    size = byte < 0x80 && encoding.ascii_compatible? ? 1 : __character_size(encoding)
    return Primitive.stream_take(@stream, size).force_encoding(encoding) unless @internal || @newline == :universal

    size += 1 if byte == 13 && @newline == :universal && __peek(1) == 10
    __decode(__take(size))
  end
  alias __getc getc

  # How many bytes the next character has. One that is broken has as few as any can.
  def __character_size(encoding)
    bytes = "".b
    while bytes.bytesize < 4 && (byte = __peek(bytes.bytesize))
      bytes << byte
      return bytes.bytesize if bytes.dup.force_encoding(encoding).valid_encoding?
    end
    bytes.force_encoding(encoding)[0].bytesize
  end

  def readchar = __getc || Primitive.end_of_file

  def each_char
    return to_enum(:each_char) unless block_given?

    while (character = __getc)
      yield character
    end
    self
  end

  def each_codepoint
    return to_enum(:each_codepoint) unless block_given?

    while (character = __getc)
      yield character.ord
    end
    self
  end

  def ungetbyte(bytes)
    __prepare_read
    return if bytes.nil?

    Primitive.stream_unread(@stream, Integer === bytes ? (bytes & 0xff).chr : Primitive.to_str(bytes))
  end

  def ungetc(text)
    __prepare_read
    text = Integer === text ? text.chr(@internal || __source_encoding) : Primitive.to_str(text)
    Primitive.stream_unread(@stream, @internal ? text.encode(@external) : text)
  end
end
