# Reads a gzip file from an IO, with IO's methods for bytes, characters and lines.
module Zlib
  # `@raw` is what was read from the IO and not yet used, and `@data` what was inflated and not yet returned.
  class GzipReader < GzipFile
    include Enumerable

    def self.open(path, ...) = wrap(File.open(path, "rb"), ...)

    def self.zcat(io, **options, &block)
      text = nil
      until io.eof?
        reader = new(io, **options)
        if block then reader.each(&block)
        elsif text then text << reader.read
        else
          text = reader.read
        end
        io.seek(-reader.unused.to_s.bytesize, IO::SEEK_CUR)
      end
      text
    end

    def initialize(io, options = {})
      super()
      __attach(io, options)
      __begin
    end

    def __begin
      @raw = "".b
      @data = "".b
      @stream = Inflate.new(-MAX_WBITS)
      @crc = @lineno = @consumed = 0
      @checked = false
      __refuse(GzipFile::Error, "not in gzip format") unless __has_raw?(10) && @raw.unpack1("n") == 0x1f8b
      method, flags, @mtime, effort, @os_code = __raw(10).unpack("x2CCVCC")
      raise GzipFile::Error, "unsupported compression method" unless method == 8
      raise GzipFile::Error, "unknown flags 0x#{flags.to_s(16)}" if flags > 31

      @level = { 4 => BEST_SPEED, 2 => BEST_COMPRESSION }.fetch(effort, DEFAULT_COMPRESSION)
      __header_part(__header_part(2).unpack1("v")) if flags.anybits?(4)
      @orig_name = __header_text if flags.anybits?(8)
      @comment = __header_text if flags.anybits?(16)
      __header_part(2) if flags.anybits?(2)
    end

    def __header_part(count) = __raw(count) || raise(GzipFile::Error, "not in gzip format")
    def __header_text = Enumerator.produce { __header_part(1) }.take_while { |byte| byte != "\0" }.join

    def __read_more
      bytes = @io.respond_to?(:readpartial) ? @io.readpartial(2048) : @io.read(2048)
      return if bytes.nil? || bytes.empty?

      @consumed += bytes.bytesize
      @raw << bytes.b
    rescue EOFError
      nil
    end

    def __has_raw?(count)
      (__read_more or return false) while @raw.bytesize < count
      true
    end

    def __raw(count) = (@raw.slice!(0, count) if __has_raw?(count))

    # The error holds what was read from the IO in vain.
    def __refuse(type, message)
      raise(type.new(message).tap { |error| error.instance_variable_set(:@input, @raw.dup) unless @raw.empty? })
    end

    # Inflates some more, and tells whether there was any.
    def __fill
      __io
      return false if @stream.finished?
      raise GzipFile::Error, "unexpected end of file" if @raw.empty? && !__read_more

      @stream.__run(@raw, SYNC_FLUSH)
      @raw = @stream.__unread
      bytes = @stream.__drain
      @crc = Primitive.crc32(bytes, @crc)
      @data.empty? ? @data = bytes : @data << bytes
    end

    def __holds?(count)
      __io
      (__fill or return false) while @data.bytesize < count
      true
    end

    # Checks the footer once everything before it has been returned.
    def __end
      return if @checked || !@stream.finished? || !@data.empty?

      @checked = true
      crc, length = (__raw(8) || __refuse(NoFooter, "footer is not found")).unpack("VV")
      raise CRCError, "invalid compressed data -- crc error" unless crc == @crc
      raise LengthError, "invalid compressed data -- length error" unless length == @stream.total_out & 0xffff_ffff
    end

    def __shift(count)
      bytes = @data.byteslice(0, count)
      @data = @data.byteslice(bytes.bytesize..)
      bytes
    end

    def __text(bytes) = @internal ? bytes.encode(@internal, @encoding) : bytes.force_encoding(@encoding)

    def eof? = __holds?(1) ? false : __end || true
    alias eof eof?
    def pos = __io && @stream.total_out - @data.bytesize
    alias tell pos
    def external_encoding = @encoding
    def lineno = __io && @lineno
    def unused = (@raw.dup if @stream.finished? && eof? && !@raw.empty?)

    def lineno=(number)
      @lineno = Primitive.to_long(number)
    end

    def rewind
      __io.seek(-@consumed, IO::SEEK_CUR)
      __begin
      0
    end

    def read(count = nil, buffer = nil)
      if count.nil?
        __holds?(Float::INFINITY)
        bytes = eof? ? "".b : __text(__shift(@data.bytesize))
      else
        __holds?(count = Primitive.to_length(count))
        bytes = __shift(count) if count == 0 || !eof?
      end
      buffer&.replace(bytes || "")
      bytes && (buffer || bytes)
    end

    def readpartial(count, buffer = nil)
      count = Primitive.to_length(count)
      Primitive.end_of_file if count > 0 && eof?
      read([count, @data.bytesize].min, buffer)
    end

    def getbyte = read(1)&.getbyte(0)
    def readbyte = getbyte || Primitive.end_of_file
    def readchar = getc || Primitive.end_of_file
    def readline(...) = gets(...) || Primitive.end_of_file
    def readlines(*, **) = each(*, **).to_a

    def getc
      __holds?(8)
      __text(__shift(@data.byteslice(0, 8).force_encoding(@encoding)[0].bytesize)) unless eof?
    end

    def ungetbyte(byte) = ungetc(String === byte ? byte.byteslice(0) : Primitive.to_long(byte))

    def ungetc(char)
      __io
      @data = (Integer === char ? (char & 255).chr : Primitive.to_str(char)).b + @data
      nil
    end

    def __skip_newlines = (__shift(1) while __holds?(1) && @data.getbyte(0) == 10)

    # The length of the next line, with its separator.
    def __line_length(separator, limit)
      from = 0
      until (found = separator && @data.byteindex(separator, from))
        from = [@data.bytesize - separator.bytesize, 0].max if separator
        break if (limit && @data.bytesize >= limit + 4) || !__fill
      end
      length = found ? found + separator.bytesize : @data.bytesize
      return length unless limit && limit < length

      whole = (limit..[limit + 3, length].min).find { |size| @data.byteslice(0, size).force_encoding(@encoding).valid_encoding? }
      whole || limit
    end

    def gets(*arguments, chomp: false) = Primitive.set_last_line(__line(*Primitive.line_arguments(arguments), chomp))

    def __line(separator, limit, chomp)
      return __text("".b) if limit == 0

      is_paragraph = separator == ""
      separator &&= is_paragraph ? "\n\n" : separator.b
      __skip_newlines if is_paragraph
      return if eof?

      line = __shift(__line_length(separator, limit))
      __skip_newlines if is_paragraph
      @lineno += 1
      __text(chomp && separator ? line.chomp(separator) : line)
    end

    def each(*arguments, chomp: false, &)
      return to_enum(:each, *arguments, chomp:) unless block_given?

      Primitive.each_line(self, *Primitive.line_arguments(arguments), chomp, "each", &)
    end
    alias each_line each

    def each_byte
      return to_enum(:each_byte) unless block_given?

      yield getbyte until eof?
    end

    def each_char
      return to_enum(:each_char) unless block_given?

      yield getc until eof?
    end
  end
end
