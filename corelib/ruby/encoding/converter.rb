# The converter between encodings, with its options and its state from one piece of input to the next.
class Primitive::Transcoder
end

class Encoding
  # A conversion that takes its input in pieces. Everything goes by way of Unicode.
  class Converter
    INVALID_MASK = 0xf
    INVALID_REPLACE = 0x2
    UNDEF_MASK = 0xf0
    UNDEF_REPLACE = 0x20
    UNDEF_HEX_CHARREF = 0x30
    UNIVERSAL_NEWLINE_DECORATOR = 0x100
    CRLF_NEWLINE_DECORATOR = 0x1000
    CR_NEWLINE_DECORATOR = 0x2000
    LF_NEWLINE_DECORATOR = 0x4000
    XML_TEXT_DECORATOR = 0x8000
    XML_ATTR_CONTENT_DECORATOR = 0x10000
    XML_ATTR_QUOTE_DECORATOR = 0x100000
    PARTIAL_INPUT = 0x20000
    AFTER_OUTPUT = 0x40000

    def self.asciicompat_encoding(encoding)
      encoding = __lookup(encoding)
      case encoding
      when UTF_16BE, UTF_16LE, UTF_32BE, UTF_32LE, UTF_16, UTF_32 then UTF_8
      when ISO_2022_JP then STATELESS_ISO_2022_JP
      end
    end

    def self.search_convpath(source, destination, flags = nil, **options)
      Converter.new(source, destination, flags, **options).convpath
    end

    # The Encoding that an argument stands for, or else its name.
    def self.__lookup(encoding)
      return encoding if Encoding === encoding

      name = Primitive.to_str(encoding)
      Primitive.find_encoding(name) || name
    end

    def initialize(source, destination = (absent = true), flags = nil, **options)
      options = flags if Hash === flags
      flags = flags.nil? || Hash === flags ? Converter.__flags(options) : Primitive.to_long(flags)
      if absent
        __follow(Primitive.to_ary(source))
      else
        __open(Converter.__lookup(source), Converter.__lookup(destination), flags, options[:replace])
      end
    end

    def __follow(path)
      steps, names = path.partition { |step| Array === step }
      flags = names.sum do |name|
        Converter.__decorators[Primitive.to_str(name)] or raise ArgumentError, "decoration failed: #{name}"
      end
      __open(Converter.__lookup(steps.dig(0, 0) || ""), Converter.__lookup(steps.dig(-1, 1) || ""), flags, nil)
    end

    # With two empty names, the bytes are only decorated.
    def __open(source, destination, flags, replacement)
      @flags = flags
      @source, @destination = source, destination unless source == "" && destination == ""
      possible = @source.nil? || (Encoding === source && Encoding === destination && source != destination)
      possible &&= __decorator_names.count { |name| name.end_with?("newline") } < 2
      @transcoder = possible && Primitive::Transcoder.between(@source, @destination, flags)
      __not_found unless @transcoder
      @unread = "".b
      @output = "".b
      @status = :source_buffer_empty
      __not_found unless replacement.nil? || __use_replacement(replacement)
      self
    end

    def __not_found = raise(ConverterNotFoundError, "code converter not found (#{__description})")

    def __description
      decoration = __decorator_names.sort_by { |name| Converter.__decorators[name] }.join(",")
      [@source ? "#{@source} to #{@destination}" : "", decoration].reject(&:empty?).join(" with ")
    end

    def source_encoding = @source

    def destination_encoding = @destination

    def inspect = "#<#{self.class}: #{@transcoder ? __description : "uninitialized"}>"

    def ==(other)
      Converter === other && convpath == other.convpath && replacement == other.replacement && @flags == other.__flags
    end

    def __flags = @flags

    def convpath
      steps = __encodings.each_cons(2).to_a
      steps.insert(@destination.nil? || @destination.ascii_compatible? ? -1 : -2, *__decorator_names)
    end

    def __encodings = [@source, (UTF_8 if @source && @source != UTF_8 && @destination != UTF_8), @destination].compact

    def __decorator_names
      @flags < UNIVERSAL_NEWLINE_DECORATOR ? [] : Converter.__decorators.select { |_, flag| @flags.anybits?(flag) }.keys
    end

    def replacement
      return @replacement.dup if @replacement

      unicode = @destination&.__unicode? || @destination == UTF_16 || @destination == UTF_32
      unicode ? +"\uFFFD" : "?".dup.force_encoding(US_ASCII)
    end

    def replacement=(text)
      raise UndefinedConversionError, "replacement character setup failed" unless __use_replacement(text)
    end

    def __use_replacement(text)
      text = Primitive.to_str(text)
      raise ArgumentError, "replacement string is broken: #{text.dump} as #{text.encoding}" unless text.valid_encoding?

      @replacement = text.encode(@destination&.ascii_compatible? ? @destination : UTF_8)
    rescue UndefinedConversionError
      nil
    end

    def insert_output(text)
      raise ArgumentError, "too big string" unless __insert(Primitive.to_str(text))
    end

    def __insert(text)
      ready = @destination.nil? || (text.encoding == @destination && !@destination.dummy?)
      ready ? @output.append_as_bytes(text) : @transcoder.insert(text.encode(UTF_8), @output)
    end

    def putback(limit = nil)
      count = limit.nil? ? @unread.bytesize : Primitive.to_long(limit).clamp(0, @unread.bytesize)
      @unread.slice!(@unread.bytesize - count, count).force_encoding(@source || BINARY)
    end

    def convert(text)
      result = __convert_piece(Primitive.to_str(text).dup, partial_input: true)
      raise ArgumentError, "converter already finished" if @status == :finished

      result
    end

    def finish = __convert_piece(nil, partial_input: false)

    def __convert_piece(text, partial_input:)
      result = String.new
      primitive_convert(text, result, partial_input:)
      error = last_error
      error ? raise(error) : result
    end

    def primitive_convert(source, destination, offset = nil, size = nil, flags = nil, **options)
      offset &&= Primitive.to_long(offset)
      size &&= Primitive.to_long(size)
      flags ||= options
      partial = Hash === flags ? flags[:partial_input] : Primitive.to_long(flags).anybits?(PARTIAL_INPUT)
      Primitive.check_frozen(destination = Primitive.to_str(destination))
      source &&= Primitive.to_str(source)
      offset ||= destination.bytesize
      raise ArgumentError, "negative output_byteoffset" if offset < 0
      raise ArgumentError, "output_byteoffset too big" if offset > destination.bytesize
      raise ArgumentError, "negative output_bytesize" if size&.negative?

      rest = __advance(source ? source.b : "", size, partial)
      source.replace(rest.force_encoding(source.encoding)) if source && rest.bytesize != source.bytesize
      encoding = @destination || destination.encoding
      destination.force_encoding(BINARY)[offset..] = @output.slice!(0, size || @output.bytesize)
      destination.force_encoding(encoding)
      @status
    end

    # Converts into the pending output as far as possible, sets the status, and gives the bytes that are left.
    def __advance(bytes, limit, partial)
      input = @unread.empty? ? bytes : @unread + bytes
      @unread = "".b
      @fault = nil
      offset = 0
      until @fault || @ended || __overflows?(limit)
        reason, offset, size, detail = @transcoder.run(input, offset, @output, limit)
        if reason == :done
          break if partial || __overflows?(limit)

          @transcoder.finish(@output)
          @ended = true
        elsif reason == :incomplete_input && partial
          @unread = input.byteslice(offset, size)
          offset += size
          break
        else
          offset += __meet(reason, input, offset, size, detail)
        end
      end
      @status = @fault&.first || (:destination_buffer_full if __overflows?(limit))
      @status ||= @ended ? :finished : :source_buffer_empty
      input.byteslice(offset, input.bytesize)
    end

    def __overflows?(limit) = limit && @output.bytesize > limit

    # Replaces what could not be converted, or records it as the fault. The answer is how many bytes that took.
    def __meet(reason, input, offset, size, detail)
      bytes = input.byteslice(offset, size)
      first_step = __encodings.first(2) unless reason == :unencodable
      if reason == :invalid_byte_sequence || reason == :incomplete_input
        return size if @flags & INVALID_MASK == INVALID_REPLACE && __insert(replacement)

        @unread = input.byteslice(offset + size, detail)
        @fault = [reason, *first_step, bytes, @unread.dup]
        return size + detail
      end
      case @flags & UNDEF_MASK
      when UNDEF_REPLACE then return size if __insert(replacement)
      when UNDEF_HEX_CHARREF then return size if !first_step && __insert("&#x#{detail.to_s(16).upcase};")
      end
      culprit = first_step ? [*first_step, bytes] : [UTF_8, @destination, detail.chr(UTF_8).b]
      @fault = [:undefined_conversion, *culprit, "".b]
      size
    end

    def primitive_errinfo
      _, source, destination, bytes, readagain = @fault
      [@status, source&.name, destination&.name, bytes&.dup, readagain&.dup]
    end

    def last_error
      reason, source, destination, bytes, readagain = @fault
      return unless reason
      return __undefined_error(source, destination, bytes.dup.force_encoding(source)) if reason == :undefined_conversion

      incomplete = reason == :incomplete_input
      shown = "#{"incomplete " if incomplete}#{bytes.dump}#{" followed by #{readagain.dump}" unless readagain.empty?}"
      error = InvalidByteSequenceError.new("#{shown} on #{source}")
      error.__describe(source, destination, bytes, readagain, incomplete)
    end

    def __undefined_error(source, destination, char)
      shown = source == UTF_8 ? "U+#{char.ord.to_s(16).upcase.rjust(4, "0")}" : char.b.dump
      path = __encodings.map { |encoding| encoding == @source ? encoding.name : __table_name(encoding) }
      message = if path == [__table_name(source), destination.name]
                  "#{shown} from #{source} to #{destination}"
                else
                  "#{shown} to #{__table_name(destination)} in conversion from #{path.join(" to ")}"
                end
      UndefinedConversionError.new(message).__describe(source, destination, char)
    end

    # Messages spell some encodings in capitals.
    def __table_name(encoding)
      encoding.name.start_with?("Windows-1", "Windows-8", "mac") ? encoding.name.upcase : encoding.name
    end

    # All of +text+ converted. +fallback+ is asked for a String in place of each character that cannot be.
    def __convert_whole(text, fallback)
      rest = __advance(text.b, nil, false)
      while @fault
        error = last_error
        substitute = (fallback[error.error_char] if fallback && @status == :undefined_conversion)
        raise error if substitute.nil?
        raise ArgumentError, "too big fallback string" unless __insert(Primitive.to_str(substitute))

        rest = __advance(rest, nil, false)
      end
      @output
    end
  end
end
