# Writes a gzip file to an IO.
module Zlib
  # Small writes gather in `@pending`, up to `@room` bytes. What zlib makes of its input does not depend on the pieces.
  class GzipWriter < GzipFile
    def self.open(path, ...) = wrap(File.open(path, "wb"), ...)

    def self.__header(level, mtime, name = nil, comment = nil)
      effort = BEST_SPEED.equal?(level) ? 4 : (BEST_COMPRESSION.equal?(level) ? 2 : 0)
      header = [0x1f, 0x8b, 8, (name ? 8 : 0) | (comment ? 16 : 0), mtime, effort, OS_CODE].pack("C4VC2")
      header << name << 0 if name
      header << comment << 0 if comment
      header
    end

    def initialize(io, level = nil, strategy = nil, **options)
      super()
      __attach(io, options)
      @level = level || DEFAULT_COMPRESSION
      @os_code = OS_CODE
      @pending = "".b
      @room = 0
      @stream = Deflate.new(level, -MAX_WBITS, DEF_MEM_LEVEL, strategy)
    end

    def __unstarted = __io && @started && raise(GzipFile::Error, "header is already written")

    def mtime=(time)
      __unstarted
      @mtime = Integer(time)
    end

    def orig_name=(name)
      __unstarted
      @orig_name = Primitive.to_str(name).b[/[^\0]*/]
    end

    def comment=(text)
      __unstarted
      @comment = Primitive.to_str(text).b[/[^\0]*/]
    end

    def __header
      @started = true
      GzipWriter.__header(@level, @mtime ||= Time.now.to_i, @orig_name, @comment)
    end

    # Writes once and last, so that the stream stays whole if the IO raises.
    def __emit(flush)
      io = __io
      data = @pending
      @pending = "".b
      @crc = Primitive.crc32(data, @crc)
      bytes = @stream.deflate(data, flush)
      @room = @stream.finished? ? 0 : 4096
      bytes.prepend(__header) unless @started
      bytes << yield if block_given?
      io.write(bytes) unless bytes.empty?
    end

    def __end = __emit(FINISH) { [@crc, @stream.total_in].pack("VV") }

    def write(*objects)
      total = index = 0
      while index < objects.size
        text = objects[index]
        text = Primitive.to_s(text) unless String === text
        __io unless @is_open
        total += text.bytesize
        __emit(@sync ? SYNC_FLUSH : NO_FLUSH) if @pending.append_as_bytes(text).bytesize >= @room || @sync
        index += 1
      end
      total
    end

    def <<(object) = write(object) && self
    def print(*objects) = Primitive.write_fields(self, objects)
    def puts(*objects) = Primitive.write_lines(self, objects)
    def printf(*arguments) = write(Kernel.sprintf(*arguments)) && nil
    def putc(char) = Primitive.write_character(self, char)
    def crc = __io && Primitive.crc32(@pending, @crc)
    def pos = __io && (@stream.total_in + @pending.bytesize)
    alias tell pos

    def flush(flush = SYNC_FLUSH)
      __emit(flush)
      @io.flush if @io.respond_to?(:flush)
      self
    end
  end
end
