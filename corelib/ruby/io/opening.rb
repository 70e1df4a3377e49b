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
