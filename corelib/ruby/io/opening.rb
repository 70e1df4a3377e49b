# Runs a call that makes descriptors, again after a collection if there are too many.
def Primitive.with_descriptors
  result = yield
  return result unless result == -Primitive::EMFILE || result == -Primitive::ENFILE

  GC.start
  yield
end

def Primitive.file_type(path) = Array === (fields = Primitive.sys_stat(path)) ? fields[0] & Primitive::S_IFMT : 0

def Primitive.open_descriptor(path, flags, permissions, type = Primitive.file_type(path))
  permissions = permissions.nil? ? 0o666 : Primitive.to_long(permissions)
  return Primitive.open_fifo(path, flags) if type == Primitive::S_IFIFO && flags & File::NONBLOCK == 0

  Primitive.check(Primitive.with_descriptors { Primitive.sys_open(path, flags, permissions) }, path, "rb_sysopen")
end

# The system's wait for the other end would stop every thread. A reader does its waiting when it first reads.
def Primitive.open_fifo(path, flags)
  fd = Primitive.poll_until do
    result = Primitive.sys_open(path, flags | File::NONBLOCK, 0)
    result unless result == -Primitive::ENXIO
  end
  Primitive.check(fd, path, "rb_sysopen")
end

# Yields the IO, and closes it after that.
def Primitive.closing(io)
  yield io
ensure
  begin
    is_open = IO === io ? !io.closed? : Primitive.responds?(io, :close) && !(Primitive.responds?(io, :closed?) && io.closed?)
    io.close if is_open
  rescue IOError => e
    raise unless e.message == "closed stream"
  end
end

class IO
  class << self
    def new(*arguments, **options)
      Primitive.warn("#{self}::new() does not take block; use #{self}::open() instead") if block_given?
      super(*arguments, **options, &nil)
    end

    def for_fd(fd, mode = nil, **options) = allocate.__adopt(fd, mode, **options)

    def open(*arguments, **options, &)
      io = allocate
      io.__send__(:initialize, *arguments, **options)
      block_given? ? Primitive.closing(io, &) : io
    end

    def sysopen(path, mode = nil, permissions = nil)
      Primitive.open_descriptor(Primitive.to_path(path), Primitive::Mode.new(mode, nil, {}).flags, permissions)
    end

    def try_convert(object) = Primitive.try_convert(object, IO, :to_io)

    def pipe(external = nil, internal = nil, **options)
      ends = Primitive.check(Primitive.with_descriptors { Primitive.sys_pipe })
      reader, writer = ends.zip([RDONLY, WRONLY]).map { |fd, flags| allocate.tap { |io| io.__send__(:initialize, fd, flags) } }
      writer.sync = true
      [reader, writer].each(&:binmode) if options[:binmode]
      writer.__use_encodings(nil, false) unless options[:binmode]
      reader.set_encoding(external, internal, **options) unless options[:binmode] && external.nil?
      return [reader, writer] unless block_given?

      Primitive.closing(reader) { Primitive.closing(writer) { yield [reader, writer] } }
    end

    def read(path, length = nil, offset = nil, **options)
      offset = offset.nil? ? 0 : Primitive.to_long(offset)
      raise ArgumentError, "negative offset #{offset} given" if offset < 0

      __with_file(path, RDONLY, options) do |file|
        file.seek(offset) if offset > 0
        file.read(length)
      end
    end

    def binread(path, length = nil, offset = nil)
      __with_file(path, "rb", {}) do |file|
        file.seek(offset) unless offset.nil?
        file.read(length)
      end
    end

    def write(path, text, offset = nil, **options) = __write_file(path, text, offset, options, false)

    def binwrite(path, text, offset = nil, **options) = __write_file(path, text, offset, options, true)

    def __write_file(path, text, offset, options, binary)
      __with_file(path, WRONLY | CREAT | (offset.nil? ? TRUNC : 0), options) do |file|
        file.binmode if binary
        file.seek(offset) unless offset.nil?
        file.write(text)
      end
    end

    def readlines(path, *arguments, chomp: false, **options)
      separator, limit = Primitive.line_arguments(arguments)
      __with_file(path, RDONLY, options) { |file| file.readlines(separator, limit, chomp:) }
    end

    def foreach(path, *arguments, chomp: false, **options, &)
      return to_enum(:foreach, path, *arguments, chomp:, **options) unless block_given?

      separator, limit = Primitive.line_arguments(arguments)
      __with_file(path, RDONLY, options) { |file| file.__each_line(separator, limit, chomp, "foreach", &) }
      Primitive.set_last_line(nil)
    end

    def __with_file(path, mode, options, &)
      path = Primitive.to_path(path)
      file = File.__new_instance
      if options[:open_args]
        arguments = Primitive.to_ary(options[:open_args]).dup
        options = Hash === arguments.last ? arguments.pop : {}
        file.__open_path(path, Primitive::Mode.new(arguments[0], arguments[1], options))
      else
        file.__open_path(path, Primitive::Mode.new(options[:mode].nil? ? mode : nil, nil, options))
      end
      Primitive.closing(file, &)
    end
  end

  def initialize(fd, mode = nil, **options) = __adopt(fd, mode, **options)

  def __adopt(fd, mode = nil, **options)
    fd = Primitive.to_c_int(fd)
    actual = Primitive.sys_fcntl(fd, Primitive::F_GETFL, 0)
    mode = Primitive::Mode.new(mode, nil, options, actual < 0 ? RDONLY : actual)
    access = Primitive.check(actual) & Primitive::O_ACCMODE
    raise Errno::EINVAL if access != RDWR && access != mode.flags & Primitive::O_ACCMODE

    Primitive.stream_autoclose(@stream, false) if @stream
    __attach(fd, mode.readable?, mode.writable?, options[:path] && Primitive.to_str(options[:path]).dup)
    self.autoclose = false unless options.fetch(:autoclose, true)
    __configure(mode)
  end

  def __open_path(path, mode)
    type = Primitive.file_type(path)
    flags = mode.flags
    fd = Primitive.open_descriptor(path, flags, mode.permissions, type)
    Primitive.sys_lseek(fd, 0, SEEK_END) if flags & APPEND != 0 && !mode.readable?
    __attach(fd, mode.readable?, mode.writable?, flags & TMPFILE == TMPFILE ? nil : String.new(path))
    Primitive.stream_is_file(@stream, type == Primitive::S_IFREG)
    __configure(mode)
  end

  def initialize_copy(other)
    other = Primitive.to_io(other)
    return self if Primitive.same?(self, other)

    fd = Primitive.with_descriptors { Primitive.sys_fcntl(other.__settle, Primitive::F_DUPFD_CLOEXEC, 3) }
    __attach(Primitive.check(fd), false, false)
    __imitate(other)
    @writer = other.__writer.dup unless Primitive.same?(other.__writer, other)
    @waiters = nil
    self
  end

  def __settings
    [@readable, @writable, @path, @lineno, @sync, @pid, @binmode, @external, @internal, @newline, @conversion]
  end

  def __imitate(other)
    @readable, @writable, @path, @lineno, @sync, @pid, @binmode, @external, @internal, @newline, @conversion = other.__settings
    @reading = @buffering = false
    @terminal = @writable && Primitive.sys_isatty(@fd)
  end

  def reopen(target, mode = nil, **options)
    Primitive.check_frozen(self)
    other = IO.try_convert(target) if mode.nil? && options.empty?
    other ? __reopen_as(other) : __reopen_path(Primitive.to_path(target), mode, options)
    self
  end

  def __reopen_as(other)
    __settle
    other.__settle
    return if Primitive.same?(self, other)

    __check_standard_access(*other.__settings.first(2))
    __redirect(other.__fd)
    __imitate(other)
    Primitive.change_class(self, Primitive.class_of(other))
  end

  def __reopen_path(path, mode, options)
    mode = Primitive::Mode.new(mode, nil, options, __reopening_flags)
    return __open_path(path, mode) if @fd.nil? || @fd < 0

    __check_standard_access(mode.readable?, mode.writable?)
    __settle
    fd = Primitive.open_descriptor(path, mode.flags, nil)
    __redirect(fd)
    Primitive.sys_close(fd)
    @readable = mode.readable?
    @writable = mode.writable?
    @path = String.new(path)
    @reading = @buffering = @terminal = false
    __configure(mode) if mode.given? || !options.empty?
  end

  def __reopening_flags
    return RDONLY unless @writable

    appends = @fd >= 0 && Primitive.sys_fcntl(@fd, Primitive::F_GETFL, 0) & APPEND != 0
    (@readable ? RDWR : WRONLY) | (appends ? APPEND | CREAT : 0) | (appends || @readable ? 0 : CREAT | TRUNC)
  end

  def __check_standard_access(readable, writable)
    return unless @fd <= 2 && (@fd == 0 ? !readable : !writable)

    from, to = @fd == 0 ? %w[r w] : %w[w r]
    raise ArgumentError, "#{@path} can't change access mode from \"#{from}\" to \"#{to}\""
  end

  def __redirect(fd)
    return if fd == @fd

    __check(Primitive.sys_dup2(fd, @fd))
    Primitive.sys_fcntl(@fd, Primitive::F_SETFD, Primitive::FD_CLOEXEC) if @fd > 2
    Primitive.stream_skip(@stream, Primitive.stream_available(@stream))
    Primitive.stream_is_file(@stream, false)
  end
end

module Kernel
  module_function

  def open(*arguments, **options, &)
    if !arguments.empty? && Primitive.responds?(arguments[0], :to_open)
      io = arguments.shift.to_open(*arguments, **options)
      return block_given? ? Primitive.closing(io, &) : io
    end
    arguments[0] = Primitive.to_path(arguments[0]) unless arguments.empty?
    File.open(*arguments, **options, &)
  end
end
