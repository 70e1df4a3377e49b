# An IO is a descriptor `@fd`, which is -1 once closed, with the buffers in `@stream`.
#
# `@reading` and `@buffering` cache that the checks before a read, or before a plain buffered write, have passed.
# Whatever could change that clears them. `@external` is nil while the default encoding applies.
class IO; end

class File < IO
  module Constants
    Primitive.define_file_constants(self)
    BINARY = 0
    SHARE_DELETE = 0
    FNM_NOESCAPE = 1
    FNM_PATHNAME = 2
    FNM_DOTMATCH = 4
    FNM_CASEFOLD = 8
    FNM_EXTGLOB = 16
    FNM_SYSCASE = 0
    FNM_SHORTNAME = 0
    NULL = Primitive.ascii_constant("/dev/null")
  end
end

Primitive.define_system_constants(Primitive)

class IO
  include Enumerable
  include File::Constants

  SEEK_SET = 0
  SEEK_CUR = 1
  SEEK_END = 2
  SEEK_DATA = 3
  SEEK_HOLE = 4
  READABLE = 1
  PRIORITY = 2
  WRITABLE = 4

  module WaitReadable; end
  module WaitWritable; end

  class TimeoutError < IOError; end
  class EAGAINWaitReadable < Errno::EAGAIN; include WaitReadable; end
  class EAGAINWaitWritable < Errno::EAGAIN; include WaitWritable; end
  class EINPROGRESSWaitReadable < Errno::EINPROGRESS; include WaitReadable; end
  class EINPROGRESSWaitWritable < Errno::EINPROGRESS; include WaitWritable; end
  EWOULDBLOCKWaitReadable = EAGAINWaitReadable
  EWOULDBLOCKWaitWritable = EAGAINWaitWritable

  def __attach(fd, readable, writable, path = nil)
    @fd = fd
    @stream = Primitive.stream_new(fd)
    @reading = @buffering = false
    @readable = readable
    @writable = writable
    @path = path
    @lineno = 0
    @autoclose = true
    @sync = fd == 2
    @terminal = writable && Primitive.sys_isatty(fd)
    self
  end

  def __initialized
    Primitive.check_frozen(self)
    raise IOError, "uninitialized stream" unless @fd

    self
  end

  # The descriptor, which must be open.
  def __fd
    __initialized
    @fd < 0 ? raise(IOError, "closed stream") : @fd
  end
  alias fileno __fd
  alias to_i __fd

  # The IO that writes go to: for a two-way pipe to a command, that is a second one.
  def __writer = @writer || self

  def __check(result, function = nil) = Primitive.check(result, @path, function)

  def to_io = self

  def path = __initialized && @path&.dup
  alias to_path path

  def pid = __fd && @pid

  def sync = __fd && @sync

  def sync=(on)
    @writer&.sync = on
    __fd
    @buffering = false
    @sync = on ? true : false
  end

  def lineno = __prepare_read && @lineno

  def lineno=(number)
    __prepare_read
    @lineno = Primitive.to_c_int(number)
  end

  def timeout = @timeout

  def timeout=(seconds)
    Primitive.to_interval(seconds) unless seconds.nil?
    @timeout = seconds
  end

  def autoclose? = __fd && @autoclose

  def autoclose=(on)
    __fd
    Primitive.stream_autoclose(@stream, @autoclose = on ? true : false)
  end

  def isatty = Primitive.sys_isatty(__fd)
  alias tty? isatty

  def stat = File::Stat.__of(__check(Primitive.sys_fstat(__fd)))

  def inspect
    return to_s unless @fd

    place = @path ? "#{@path}#{' (closed)' if @fd < 0}" : (@fd < 0 ? "(closed)" : "fd #{@fd}")
    "#<#{Primitive.class_of(self)}:#{place}>"
  end

  def closed? = __initialized && @fd < 0 && (@writer.nil? || @writer.closed?)

  def close
    __initialized
    begin
      @writer&.close
    ensure
      __close if @fd >= 0
    end
    nil
  end

  def close_read
    __initialized
    return if @fd < 0
    return __become(@writer) if @writer
    raise IOError, "closing non-duplex IO for reading" if @writable && !@duplex

    close unless @writable
  end

  def close_write
    __initialized
    return if @fd < 0

    if (writer = @writer)
      @writer = nil
      @writable = false
      writer.close
    elsif @readable
      raise IOError, "closing non-duplex IO for writing" unless @duplex
    else
      close
    end
  end

  def __close
    __flush if @writable
  ensure
    fd = @fd
    @fd = -1
    @reading = @buffering = false
    Primitive.stream_detach(@stream)
    __interrupt_waiters if @waiters
    result = fd > 2 && @autoclose ? Primitive.sys_close(fd) : 0
    __reap if @pid
    __check(result, "fptr_finalize_flush")
  end

  def __reap
    pid = @pid
    @pid = nil
    Process.__record(Process::Status.wait(pid))
  end

  # Closes the reading half of a two-way pipe, and carries on as the writing half.
  def __become(writer)
    Primitive.sys_close(@fd)
    Primitive.stream_detach(@stream)
    @fd = writer.__fd
    @stream = writer.__stream
    @writer = nil
    @readable = @reading = false
    @writable = true
    nil
  end

  def __stream = @stream
end

def Primitive.to_flag(value, name)
  return value if Primitive.same?(value, true) || Primitive.same?(value, false)

  raise ArgumentError, "expected true or false as #{name}: #{value.inspect}"
end

def Primitive.to_io(value) = IO === value ? value : Primitive.convert(value, IO, :to_io)

STDIN = IO.__new_instance.__attach(0, true, false, "<STDIN>")
STDOUT = IO.__new_instance.__attach(1, false, true, "<STDOUT>")
STDERR = IO.__new_instance.__attach(2, false, true, "<STDERR>")

Primitive::OUTPUT_SETTER = proc do |io, name|
  next io if Primitive.responds?(io, :write)

  raise TypeError, "#{name} must have write method, #{Primitive.class_of(io)} given"
end

Primitive.define_global(:$stdin, STDIN)
Primitive.define_global(:$stdout, STDOUT, &Primitive::OUTPUT_SETTER)
Primitive.define_global(:$stderr, STDERR, &Primitive::OUTPUT_SETTER)
alias $> $stdout
