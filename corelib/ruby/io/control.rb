# Positions, descriptor flags and copying.
class IO
  def pos
    __fd
    __flush
    __check(Primitive.sys_lseek(@fd, 0, SEEK_CUR)) - Primitive.stream_available(@stream)
  end
  alias tell pos

  def pos=(offset)
    __seek(offset, SEEK_SET)
  end

  def seek(offset, whence = SEEK_SET) = __seek(offset, whence) && 0

  def rewind
    __seek(0, SEEK_SET)
    @lineno = 0
  end

  def __seek(offset, whence)
    offset = Primitive.to_long(offset)
    if Symbol === whence
      whence = { SET: SEEK_SET, CUR: SEEK_CUR, END: SEEK_END, DATA: SEEK_DATA, HOLE: SEEK_HOLE }.fetch(whence, whence)
    end
    position = __check(Primitive.sys_lseek(__settle, offset, Primitive.to_c_int(whence)))
    Primitive.stream_skip(@stream, Primitive.stream_available(@stream))
    position
  end

  def sysseek(offset, whence = SEEK_SET)
    __fd
    raise IOError, "sysseek for buffered IO" if Primitive.stream_available(@stream) > 0

    Primitive.warn("sysseek for buffered IO") if Primitive.stream_unflushed(@stream) > 0
    __seek(offset, whence)
  end

  def close_on_exec? = __check(Primitive.sys_fcntl(__fd, Primitive::F_GETFD, 0)) & Primitive::FD_CLOEXEC != 0

  def close_on_exec=(on)
    @writer&.close_on_exec = on
    __check(Primitive.sys_fcntl(__fd, Primitive::F_SETFD, on ? Primitive::FD_CLOEXEC : 0))
  end

  def __set_nonblocking = Primitive.set_nonblocking(@fd, true)

  def fcntl(command, argument = nil)
    __check(Primitive.sys_fcntl(__fd, Primitive.to_c_int(command), __control_argument(argument, 256)))
  end

  def ioctl(request, argument = nil)
    request = Primitive.to_long(request)
    __check(Primitive.sys_ioctl(__fd, request, __control_argument(argument, [(request >> 16) & 0x3fff, 256].max)))
  end

  def __control_argument(argument, size)
    return argument ? 1 : 0 if !argument || Primitive.same?(argument, true)
    return Primitive.to_long(argument) unless (buffer = Primitive.to_buffer(String.try_convert(argument)))

    buffer.append_as_bytes("\0" * [size - buffer.bytesize, 0].max)
  end

  def advise(advice, offset = 0, length = 0)
    Primitive.check_type(advice, Symbol)
    range = [offset, length].map { |number| number.nil? ? 0 : Primitive.to_long(number) }
    unless %i[normal sequential random willneed dontneed noreuse].include?(advice)
      raise NotImplementedError, "Unsupported advice: #{advice.inspect}"
    end

    Primitive.sys_fadvise(__fd, *range, Primitive.const_get(:"POSIX_FADV_#{advice.upcase}"))
    nil
  end

  class << self
    def copy_stream(source, destination, length = nil, offset = nil)
      length = Primitive.to_long(length) unless length.nil?
      offset = Primitive.to_long(offset) unless offset.nil?
      __stream_or_file(source, %i[readpartial read], "rb") do |from|
        raise ArgumentError, "cannot specify src_offset for non-IO" unless offset.nil? || IO === from

        from.__prepare_read if IO === from
        __stream_or_file(destination, %i[write], "wb") do |to|
          to.__writer.__prepare_write if IO === to
          __copy(from, to, length, offset).tap { to.flush if IO === to }
        end
      end
    end

    def __stream_or_file(object, methods, mode, &)
      is_stream = methods.any? { |name| Primitive.responds?(object, name) }
      return yield object if IO === object || (is_stream && !Primitive.responds?(object, :to_path))

      io = IO.try_convert(object)
      io ? yield(io) : __with_file(object, mode, {}, &)
    end

    def __copy(from, to, length, offset)
      copied = 0
      buffer = "".b
      while (size = length ? [length - copied, 16_384].min : 16_384) > 0
        break unless __next_chunk(from, size, offset && (offset + copied), buffer)

        IO === to ? to.__writer.__write_raw(buffer) : to.write(buffer)
        copied += buffer.bytesize
      end
      copied
    end

    def __next_chunk(from, size, offset, buffer)
      return from.pread(size, offset, buffer) if offset

      Primitive.responds?(from, :readpartial) ? from.readpartial(size, buffer) : from.read(size, buffer)
    rescue EOFError
      nil
    end
  end

  def __write_raw(bytes)
    __settle
    __write_through(bytes)
  end
end

def Primitive.set_nonblocking(fd, on)
  flags = Primitive.sys_fcntl(fd, Primitive::F_GETFL, 0)
  Primitive.sys_fcntl(fd, Primitive::F_SETFL, on ? flags | File::NONBLOCK : flags & ~File::NONBLOCK)
end
