# An IO on a String. Copies made by `dup` share `@cursor`, and each has its own `@readable` and `@writable`.
# Those are false for a direction that was never open, and nil for one that has been closed.
class StringIO
  include Enumerable

  # The version of CRuby's library whose interface this is.
  VERSION = "3.2.0".freeze
  MAX_LENGTH = (1 << 32) - 1
  SEEK_SET = IO::SEEK_SET
  SEEK_CUR = IO::SEEK_CUR
  SEEK_END = IO::SEEK_END

  class Primitive::StringCursor
    attr_accessor :string, :position, :lineno, :encoding, :appends

    def initialize
      self.position = self.lineno = 0
    end
  end

  def self.new(*arguments, **options)
    Primitive.warn("#{self}::new() does not take block; use #{self}::open() instead") if block_given?
    super(*arguments, **options, &nil)
  end

  def self.open(*, **)
    io = new(*, **)
    return io unless block_given?

    begin
      yield io
    ensure
      io.close
      io.__cursor.string = nil
    end
  end

  def initialize(string = String.new(encoding: Encoding.default_external), mode = nil, **options)
    string = Primitive.to_str(string) unless string.nil?
    frozen = !string.nil? && string.frozen?
    mode.nil? && options.empty? ? __open(string, true, !frozen) : __open_in_mode(string, frozen, mode, options)
  end

  def __open(string, readable, writable)
    @cursor = Primitive::StringCursor.new
    @cursor.string = string
    @readable = readable
    @writable = writable
  end

  def __open_in_mode(string, frozen, mode, options)
    mode = Primitive::Mode.new(mode, nil, options, frozen ? IO::RDONLY : IO::RDWR, checks_encoding: false)
    raise Errno::EACCES if frozen && mode.writable?

    string&.clear if mode.flags & IO::TRUNC != 0
    __open(string, mode.readable?, mode.writable?)
    @cursor.appends = mode.flags & IO::APPEND != 0
    @cursor.encoding = mode.external || (Encoding::BINARY if mode.binary?)
    set_encoding_by_bom if mode.bom?
  end

  def initialize_copy(other)
    other = Primitive.convert(other, StringIO, :to_strio)
    @cursor = other.__cursor
    @readable = !other.closed_read?
    @writable = !other.closed_write?
    self
  end

  def reopen(*arguments, **options)
    Primitive.check_frozen(self)
    if arguments.empty?
      @readable = @writable = true
    elsif arguments.size == 1 && !(String === arguments[0])
      return initialize_copy(arguments[0])
    else
      __reinitialize(*arguments, **options)
    end
    @cursor.position = @cursor.lineno = 0
    self
  end
  alias __reinitialize initialize

  def __cursor = @cursor || raise(IOError, "uninitialized stream")
  def __text = (@cursor || __cursor).string || ""

  def string = __cursor.string

  def string=(string)
    Primitive.check_frozen(self)
    string = Primitive.to_str(string) unless string.nil?
    __cursor.string = string
    @cursor.position = @cursor.lineno = 0
    @readable = true
    @writable = string.nil? || !string.frozen?
  end

  def lineno = __cursor.lineno

  def lineno=(number)
    __cursor.lineno = Primitive.to_long(number)
  end

  def pos = __cursor.position
  alias tell pos

  def pos=(position)
    position = Primitive.to_long(position)
    raise Errno::EINVAL if position < 0

    __cursor.position = position
  end

  def rewind = __cursor.position = @cursor.lineno = 0

  def seek(offset, whence = SEEK_SET)
    offset = Primitive.to_long(offset)
    raise IOError, "closed stream" if closed?

    origin =
      case Primitive.to_long(whence || SEEK_SET)
      when SEEK_SET then 0
      when SEEK_CUR then pos
      when SEEK_END then __text.bytesize
      else raise Errno::EINVAL, "Invalid whence"
      end
    raise Errno::EINVAL if origin + offset < 0

    @cursor.position = origin + offset
    0
  end

  def size = __text.bytesize
  alias length size

  def closed? = !@readable && !@writable
  def closed_read? = !@readable
  def closed_write? = !@writable

  def close
    @readable &&= nil
    @writable &&= nil
    nil
  end

  def close_read
    raise IOError, "closing non-duplex IO for reading" if @readable == false

    @readable = nil
  end

  def close_write
    raise IOError, "closing non-duplex IO for writing" if @writable == false

    @writable = nil
  end

  def sync = true

  def sync=(_on); end

  def flush = self
  def fsync = 0
  def fileno = nil
  def pid = nil
  def isatty = false
  alias tty? isatty
  def fcntl(*) = raise(NotImplementedError, "fcntl() is unimplemented")

  def external_encoding = (@cursor || __cursor).encoding || @cursor.string&.encoding
  alias __encoding external_encoding
  def internal_encoding = nil

  def set_encoding(external, _internal = nil, **)
    external = Primitive.parse_encodings(external)[0] if String === external
    __cursor.encoding = encoding = external.nil? ? Encoding.default_external : Primitive.to_encoding(external)
    @cursor.string.force_encoding(encoding) if @writable && !__text.frozen? && @cursor.string
    self
  end

  def binmode = set_encoding(Encoding::BINARY)

  def set_encoding_by_bom
    Primitive.check_frozen(self)
    return unless @readable

    encoding, size = Primitive.byte_order_mark { |index| __text.getbyte(pos + index) }
    return unless encoding

    @cursor.position += size
    @cursor.encoding = encoding
  end
end

require "stringio/reading"
require "stringio/writing"
