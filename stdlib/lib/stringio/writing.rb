class StringIO
  def __modifiable = __text.frozen? && @cursor.string ? raise(IOError, "not modifiable string") : @cursor.string

  def __target
    Primitive.check_frozen(self)
    @writable ? __modifiable : raise(IOError, "not opened for writing")
  end

  def write(*objects)
    count = objects.size
    return __write(String === objects[0] ? objects[0] : Primitive.to_s(objects[0])) if count == 1

    __target if count == 0
    total = index = 0
    while index < count
      text = objects[index]
      total += __write(String === text ? text : Primitive.to_s(text))
      index += 1
    end
    total
  end

  # Most writes add to the end, and need no conversion.
  def __write(text)
    cursor = @cursor
    size = Primitive.string_io_append(cursor.string, position = cursor.position, cursor.encoding, text) if @writable && !__frozen?
    return __write_anywhere(text) unless size

    cursor.position = position + size
    size
  end

  def __write_anywhere(text)
    return 0 if !(string = __target) || text.empty?

    text = __converted(text) unless text.encoding == __encoding
    @cursor.position = string.bytesize if @cursor.appends
    size = text.bytesize
    __overwrite(@cursor.position, size, text)
    @cursor.position += size
    size
  end

  def __converted(text)
    untouched = [Encoding::BINARY, Encoding::US_ASCII]
    return text if untouched.include?(__encoding) || text.encoding == Encoding::BINARY

    text.encode(__encoding)
  rescue EncodingError
    return text if untouched.include?(text.encoding) || Encoding.compatible?(__encoding, text)

    raise Encoding::CompatibilityError, "incompatible character encodings: #{__encoding} and #{text.encoding}"
  end

  # Replaces `count` bytes, padding the string with zeros up to them.
  def __overwrite(position, count, text)
    string = @cursor.string
    string.append_as_bytes("\0" * (position - string.bytesize)) if position > string.bytesize
    position == string.bytesize ? __append(string, text) : Primitive.splice_bytes(string, position, count, text)
  end

  # An ASCII string takes on the encoding of the text, as it would by `<<`.
  def __append(string, text)
    string.encoding == Encoding::BINARY || text.encoding == Encoding::BINARY ? string.append_as_bytes(text) : string << text
  end

  def syswrite(object) = write(object)
  def write_nonblock(object, exception: true) = write(object) # rubocop:disable Lint/UnusedMethodArgument

  def <<(object)
    write(object)
    self
  end

  def puts(*objects) = Primitive.write_lines(self, objects)
  def print(*objects) = Primitive.write_fields(self, objects)
  def printf(*) = write(Kernel.sprintf(*)) && nil

  def putc(character)
    __write(String === character ? character[0, 1] : (Primitive.to_long(character) & 0xff).chr.b)
    character
  end

  def truncate(length)
    string = __target
    length = Primitive.to_long(length)
    raise Errno::EINVAL, "negative length" if length < 0

    __overwrite(length, string.bytesize, "") if string
    0
  end

  def ungetbyte(bytes) = __unread(bytes) { Integer === bytes ? (bytes & 0xff).chr : Primitive.to_str(bytes) }

  def ungetc(text)
    __unread(text) do
      next text.chr(__encoding) if Integer === text

      text = Primitive.to_str(text)
      text.encoding == __encoding ? text : __converted(text)
    end
  end

  def __unread(argument)
    __remaining
    return if __modifiable.nil? || argument.nil? || (bytes = yield).empty?

    start = [@cursor.position - bytes.bytesize, 0].max
    __overwrite(start, @cursor.position - start, bytes)
    @cursor.position = start
    nil
  end
end
