# Writes to an IO and flushes its buffer, with the formatting of `puts`, `print` and `putc`.
class IO
  def write(*objects)
    return @writer.write(*objects) if @writer

    total = index = 0
    while index < objects.size
      text = objects[index]
      text = Primitive.to_s(text) unless String === text
      index += 1
      total += @buffering && Primitive.stream_buffer(@stream, text) ? text.bytesize : __write(text, index == objects.size)
    end
    __flush if @sync && total > 0
    total
  end

  # Writes past the fast path. The last piece of a call on a terminal flushes.
  def __write(text, last)
    return 0 if text.empty?

    __prepare_write
    converts = @newline || (@external && @external != Encoding::BINARY)
    text = __encode_output(text) if converts
    @buffering = !(converts || @terminal)
    unless Primitive.stream_buffer(@stream, text)
      __flush
      __write_through(text) unless Primitive.stream_buffer(@stream, text)
    end
    __flush if @terminal && last
    text.bytesize
  end

  def __encode_output(text)
    if @external && @external != Encoding::BINARY && (text.encoding != @external || @conversion) &&
       !(text.ascii_only? && @external.ascii_compatible? && !@conversion)
      text = text.encode(@external, **@conversion)
    end
    @newline && @newline != :universal ? text.encode(newline: @newline) : text
  end

  def __prepare_write
    __fd
    raise IOError, "not opened for writing" unless @writable

    __unread
    @fd
  end

  # Gives buffered input back to a file, so that its position is where the program has read to.
  def __unread
    @reading = false
    count = Primitive.stream_available(@stream)
    Primitive.stream_skip(@stream, count) if count > 0 && Primitive.sys_lseek(@fd, -count, SEEK_CUR) >= 0
  end

  def __flush
    while (result = Primitive.stream_flush(@stream)) < 0
      Primitive.stream_discard_output(@stream) if @sync && result != -Primitive::EAGAIN && result != -Primitive::EINTR
      __await_writable(result)
    end
  end

  def __write_through(text)
    text = text.dup
    offset = 0
    while offset < text.bytesize
      result = Primitive.sys_write(@fd, text, offset)
      result < 0 ? __await_writable(result) : offset += result
    end
  end

  def __await_writable(result)
    return __await(WRITABLE) if result == -Primitive::EAGAIN || result == -Primitive::EINTR

    error = SystemCallError.new(@path, -result)
    # A program whose reader has gone ends quietly, as if the signal had not been ignored.
    Primitive.cache_field(error, :__broken_output, true) if result == -Primitive::EPIPE && @fd <= 2
    raise error
  end

  def flush
    __writer.__settle
    self
  end

  # Empties both buffers, and gives the descriptor.
  def __settle
    __fd
    __flush
    __unread
    @fd
  end

  def fsync = __check(Primitive.sys_fsync(__writer.__settle))

  def fdatasync = __check(Primitive.sys_fdatasync(__writer.__settle))

  def <<(object)
    write(object)
    self
  end

  def puts(*objects) = Primitive.write_lines(self, objects)

  def print(*objects) = Primitive.write_fields(self, objects)

  def printf(*arguments)
    write(Kernel.sprintf(*arguments)) unless arguments.empty?
    nil
  end

  def putc(character) = Primitive.write_character(self, character)

  def syswrite(object)
    return @writer.syswrite(object) if @writer

    text = Primitive.to_s(object)
    __prepare_write
    Primitive.warn("syswrite for buffered IO") if Primitive.stream_unflushed(@stream) > 0
    while (result = Primitive.sys_write(@fd, text, 0)) < 0
      __await_writable(result)
    end
    result
  end

  def write_nonblock(object, exception: true)
    return @writer.write_nonblock(object, exception:) if @writer

    Primitive.to_flag(exception, :exception)
    text = Primitive.to_s(object)
    __prepare_write
    __flush
    __set_nonblocking
    result = Primitive.sys_write(@fd, text, 0)
    return __check(result) unless result == -Primitive::EAGAIN

    exception ? raise(EAGAINWaitWritable, "write would block") : :wait_writable
  end

  def pwrite(object, offset)
    text = Primitive.to_s(object)
    offset = Primitive.to_long(offset)
    fd = __writer.__prepare_write
    __writer.__flush
    __check(Primitive.sys_pwrite(fd, text, offset))
  end
end

# What `puts` does, for any object that has `write`.
def Primitive.write_lines(io, objects)
  io.write("\n") if objects.empty?
  index = 0
  while index < objects.size
    object = objects[index]
    index += 1
    next Primitive.write_line(io, object) if String === object

    list = Primitive.try_convert(object, Array, :to_ary)
    next Primitive.write_line(io, Primitive.to_s(object)) unless list

    Primitive.recursive(:puts, list) { |again| Primitive.write_lines(io, again ? ["[...]"] : list) } unless list.empty?
  end
  nil
end

def Primitive.write_line(io, line)
  if line.getbyte(-1) == 10
    io.write(line)
  elsif Primitive.takes_one_argument?(io, :write)
    io.write(line)
    io.write("\n")
  else
    io.write(line, "\n")
  end
end

# What `print` does, for any object that has `write`.
def Primitive.write_fields(io, objects)
  objects = [Primitive.last_line] if objects.empty?
  Primitive.warn_deprecated("$, is set to non-nil value") if $, && objects.size > 1
  index = 0
  while index < objects.size
    io.write($,) if index > 0 && $,
    io.write(objects[index])
    index += 1
  end
  io.write($\) if $\
  nil
end

def Primitive.write_character(io, character)
  io.write(String === character ? character[0, 1] : (Primitive.to_long(character) & 0xff).chr)
  character
end
