# Deflates and inflates data that comes in pieces.
module Zlib
  # `@input` is what zlib has not read yet, and `@output` what waits to be taken. A block takes it in chunks of one size.
  class ZStream
    # By zlib's status.
    Primitive::ZLIB_ERRORS = {
      2 => [NeedDict, "need dictionary"], -2 => [StreamError, "stream error"], -3 => [DataError, "data error"],
      -4 => [MemError, "insufficient memory"], -5 => [BufError, "buffer error"], -6 => [VersionError, "incompatible version"]
    }.freeze

    def initialize = Primitive.no_allocator(self.class)

    def __check(status)
      return status if status == 0

      type, message = Primitive::ZLIB_ERRORS[status]
      type ? raise(type, (@stream && Primitive.zlib_message(@stream)) || message) : status
    end

    def __setting(value, default) = value.nil? ? default : Primitive.to_long(value)

    def __start(stream, input = "".b, output = "".b, finished = false)
      @stream = Integer === stream ? __check(stream) : stream
      @input = input
      @output = output
      @finished = finished
      @room = 0
      nil
    end

    def __state = [Primitive.zlib_copy(__stream), @input.dup, @output.dup, @finished]

    def initialize_copy(other)
      @is_yielding = false
      __start(*other.__state)
    end

    def __stream = @stream || raise(Error, "stream is not ready")
    def avail_in = __stream && @input.bytesize
    def avail_out = __stream && @room
    def total_in = Primitive.zlib_field(__stream, 0)
    def total_out = Primitive.zlib_field(__stream, 1)
    def adler = Primitive.zlib_field(__stream, 2)
    def data_type = Primitive.zlib_field(__stream, 3)
    def finished? = __stream && @finished
    alias stream_end? finished?
    def closed? = !@stream
    alias ended? closed?

    def reset
      __check(Primitive.zlib_reset(__stream))
      __start(@stream)
    end

    # The output grows by itself, so this is only remembered until the next step.
    def avail_out=(size)
      @room = __stream && Primitive.to_long(size)
    end

    def close
      Primitive.zlib_end(__stream)
      @stream = nil
    end
    alias end close

    def finish(&)
      __run("", FINISH, &)
      __take(&)
    end

    def flush_next_in
      rest = @input
      @input = "".b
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

    def __set_dictionary(dictionary) = __check(Primitive.zlib_set_dictionary(__stream, dictionary)) && dictionary
    def __take(&) = block_given? && !@finished ? nil : __drain(&)

    # Does all the work of a new stream, and frees it.
    def __once(data, &)
      __run(data, FINISH, &)
      __drain(&)
    ensure
      close
    end

    def __run(data, flush)
      stream = @stream || __stream
      raise ThreadError, "deadlock; recursive locking" if @is_yielding

      __accept(data)
      @room = 0
      until @finished
        case (status = Primitive.zlib_step(stream, @input, flush, @output, block_given?))
        when 0 then return flush == FINISH ? raise(BufError, "buffer error") : nil
        when 1 then @finished = true
        when 3 then __guarded { yield __drain } if block_given?
        else __check(status) unless status == 2 && __supply_dictionary
        end
      end
    end

    def __accept(data)
      data = Primitive.to_str(data) unless String === data
      @input.empty? ? @input = data.b : @input.append_as_bytes(data)
    end

    def __guarded
      @is_yielding = true
      yield
    ensure
      @is_yielding = false
    end
  end

  class Deflate < ZStream
    def self.deflate(data, level = DEFAULT_COMPRESSION, &) = new(level).__once(data, &)

    def initialize(level = nil, bits = nil, memory_level = nil, strategy = nil) # rubocop:disable Lint/MissingSuper
      __start(Primitive.zlib_deflater(__setting(level, DEFAULT_COMPRESSION), __setting(bits, MAX_WBITS),
                                      __setting(memory_level, DEF_MEM_LEVEL), __setting(strategy, DEFAULT_STRATEGY)))
    end

    def __feed(data, flush, &)
      raise StreamError, "stream error" if @finished && __stream && data && data != ""

      data.nil? ? __run("", FINISH, &) : __run(data, flush, &)
    end

    def deflate(data, flush = NO_FLUSH, &)
      __feed(data, __setting(flush, NO_FLUSH), &)
      __take(&)
    end

    def <<(data)
      __feed(data, NO_FLUSH)
      self
    end

    def flush(flush = SYNC_FLUSH, &) = deflate("", __setting(flush, SYNC_FLUSH), &)

    def params(level, strategy)
      level = __setting(level, DEFAULT_COMPRESSION)
      strategy = __setting(strategy, DEFAULT_STRATEGY)
      begin
        before = @output.bytesize
        status = Primitive.zlib_params(__stream, level, strategy, @output)
      end while status == -5 && @output.bytesize > before # rubocop:disable Lint/Loop
      __check(status)
      nil
    end

    def set_dictionary(dictionary) = __set_dictionary(dictionary)
  end

  class Inflate < ZStream
    def self.inflate(data, &) = new.__once(data, &)

    def initialize(bits = nil) # rubocop:disable Lint/MissingSuper
      __start(Primitive.zlib_inflater(__setting(bits, MAX_WBITS)))
    end

    def __supply_dictionary = @dictionaries&.[](adler)&.then { |dictionary| set_dictionary(dictionary) }

    def __feed(data, &) = data.nil? ? __run("", FINISH, &) : __run(data, SYNC_FLUSH, &)

    # What follows the end of the stream passes through.
    def __pass = @finished && (@output << __unread)

    def inflate(data, buffer: nil, &block)
      unless buffer.nil?
        buffer = String.try_convert(buffer) or raise TypeError, "buffer keyword must be a string"
        return block ? inflate(data) { |chunk| yield buffer.replace(chunk) } : buffer.replace(inflate(data))
      end
      was_finished = finished?
      __feed(data, &block)
      __pass if was_finished && data.nil?
      result = was_finished && data ? "".b : __take(&block)
      __pass
      result
    end

    def <<(data)
      __feed(data)
      __pass
      self
    end

    def add_dictionary(dictionary)
      @dictionaries = { **@dictionaries, Zlib.adler32(dictionary) => dictionary }
      nil
    end

    def set_dictionary(dictionary) = __set_dictionary(dictionary)

    def sync(data)
      __accept(data)
      status = Primitive.zlib_sync(__stream, @input)
      return __check(status) && true unless status == -3 || status == -5

      @input.clear
      false
    end

    def sync_point? = __check(Primitive.zlib_sync_point(__stream)) == 1
  end
end
