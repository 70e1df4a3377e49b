module Zlib
  # `@input` waits to be read from `@offset` on, and `@output` to be taken. A block takes it in chunks of one size.
  class ZStream
    Primitive::ZLIB_CHUNK = 16_384

    def __start
      @input = "".b
      @output = "".b
      @offset = @total_in = @total_out = 0
      @finished = false
      @ready = true
      @adler = 1
      nil
    end

    def __ready = @ready ? self : raise(Error, "stream is not ready")
    def avail_in = __ready && @input.bytesize - @offset
    def avail_out = __ready && 0
    def total_in = __ready && @total_in
    def total_out = __ready && @total_out
    def adler = __ready && @adler
    def finished? = __ready && @finished
    alias stream_end? finished?
    def closed? = !@ready
    alias ended? closed?
    def reset = __ready.__start

    def avail_out=(_size)
      __ready
    end

    def close
      __ready
      @ready = @stream = nil
    end
    alias end close

    def finish(&)
      __run("", FINISH, &)
      __take(&)
    end

    def flush_next_in
      rest = @input.byteslice(@offset..)
      @input = "".b
      @offset = 0
      rest
    end
    alias __unread flush_next_in

    def flush_next_out
      taken = @output
      @output = "".b
      return taken unless block_given?

      yield taken
      nil
    end
    alias __drain flush_next_out

    def __take(&) = block_given? && !@finished ? nil : __drain(&)

    def __run(data, flush)
      __ready
      @input = __unread << Primitive.to_str(data).b
      until @finished
        room = Primitive::ZLIB_CHUNK - (block_given? ? @output.bytesize % Primitive::ZLIB_CHUNK : 0)
        written, read, outcome = __step(flush, room)
        __checksum(written, read)
        @offset += read
        @total_in += read
        @total_out += written.bytesize
        @output << written
        next __supply_dictionary(outcome) if Integer === outcome

        @finished = outcome
        yield __drain if block_given? && !@finished && written.bytesize == room
        break if written.bytesize < room
      end
      raise BufError, "buffer error" if flush == FINISH && !@finished
    end

    def __step(flush, room) = Primitive.zlib_step(@stream, @input, @offset, flush, room)
  end

  class Deflate < ZStream
    def self.deflate(data, level = DEFAULT_COMPRESSION, &) = new(level).deflate(Primitive.to_str(data), FINISH, &)

    def initialize(level = nil, bits = nil, _memory_level = nil, _strategy = nil)
      super()
      @level = level || DEFAULT_COMPRESSION
      @bits = bits || MAX_WBITS
      __start
    end

    def initialize_copy(_other) = raise(NotImplementedError, "truby cannot copy a Zlib::Deflate")

    def __start
      @stream = Primitive.zlib_stream(@bits, @level)
      super
    end

    def __checksum(_written, read) = @adler = Primitive.adler32(@input.byteslice(@offset, read), @adler)

    def deflate(data, flush = NO_FLUSH, &)
      raise StreamError, "stream error" if @finished && data && data != ""

      __run(data || "", data.nil? ? FINISH : flush, &)
      __take(&)
    end

    def <<(data)
      __run(data || "", data.nil? ? FINISH : NO_FLUSH)
      self
    end

    def flush(flush = SYNC_FLUSH, &) = deflate("", flush, &)

    def params(_level, _strategy) = raise(NotImplementedError, "truby cannot change the level of a Zlib::Deflate")

    def set_dictionary(dictionary) = __ready && Primitive.zlib_set_dictionary(@stream, dictionary) && dictionary
  end

  class Inflate < ZStream
    def self.inflate(data, &)
      stream = new
      stream.__run(data, FINISH, &)
      stream.__drain(&)
    end

    # With 32 added to `bits`, the first byte tells gzip from zlib. With none for the window, any size will do.
    def initialize(bits = nil)
      super()
      @bits = bits || MAX_WBITS
      @bits += MAX_WBITS if @bits % 16 == 0
      @dictionaries = {}
      __start
    end

    def initialize_copy(_other) = raise(NotImplementedError, "truby cannot copy a Zlib::Inflate")

    def __start
      @stream = @bits < 32 ? Primitive.zlib_stream(@bits) : nil
      super
    end

    def __step(flush, room)
      return ["", 0, false] if !@stream && @input.empty?

      @stream ||= Primitive.zlib_stream(@bits - (@input.getbyte(0) == 0x1f ? 16 : 32))
      super
    end

    def __checksum(written, _read) = @adler = Primitive.adler32(written, @adler)

    def __supply_dictionary(checksum)
      Primitive.zlib_set_dictionary(@stream, @dictionaries[checksum] || raise(NeedDict, "need dictionary"))
    end

    # What follows the end of the stream passes through.
    def __pass = @finished && (@output << __unread)

    def inflate(data, buffer: nil, &)
      was_finished = @finished
      __run(data || "", data.nil? ? FINISH : SYNC_FLUSH, &)
      __pass if was_finished && data.nil?
      result = was_finished && data ? "".b : __take(&)
      __pass
      buffer && result ? buffer.replace(result) : result
    end

    def <<(data)
      __run(data || "", data.nil? ? FINISH : SYNC_FLUSH)
      __pass
      self
    end

    def add_dictionary(dictionary)
      @dictionaries[Zlib.adler32(dictionary)] = dictionary
      nil
    end

    def set_dictionary(dictionary)
      __ready
      Primitive.zlib_set_dictionary(@stream || raise(StreamError, "stream error"), dictionary)
      __run("", SYNC_FLUSH)
      dictionary
    end
  end
end
