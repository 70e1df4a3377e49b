# The separator, and the limit or nil, from the arguments of `gets`.
def Primitive.line_arguments(arguments)
  separator, limit = arguments
  case arguments.size
  when 0 then return [$/, nil]
  when 1 then separator, limit = separator.nil? || (text = String.try_convert(separator)) ? [text, nil] : [$/, separator]
  when 2 then separator = Primitive.to_str(separator) unless separator.nil?
  else Primitive.wrong_count(arguments.size, "0..2")
  end
  limit = Primitive.to_long(limit) unless limit.nil?
  [separator, limit && limit >= 0 ? limit : nil]
end

# What `each_line` does, for any object that has `__line`.
def Primitive.each_line(io, separator, limit, chomp, name)
  raise ArgumentError, "invalid limit: 0 for #{name}" if limit == 0

  while (line = io.__line(separator, limit, chomp))
    yield line
  end
  io
end

class IO
  def gets(*arguments, chomp: false, **)
    separator, limit = Primitive.line_arguments(arguments)
    Primitive.set_last_line(__line(separator, limit, chomp))
  end

  def readline(*arguments, chomp: false)
    separator, limit = Primitive.line_arguments(arguments)
    Primitive.set_last_line(__line(separator, limit, chomp)) || Primitive.end_of_file
  end

  def each_line(*arguments, chomp: false, **, &)
    return to_enum(:each_line, *arguments, chomp:) unless block_given?

    separator, limit = Primitive.line_arguments(arguments)
    Primitive.each_line(self, separator, limit, chomp, "each_line", &)
  end
  alias each each_line

  def readlines(*arguments, chomp: false, **)
    separator, limit = Primitive.line_arguments(arguments)
    lines = []
    Primitive.each_line(self, separator, limit, chomp, "readlines") do |line|
      lines << line
      next if limit || @internal || @newline

      Primitive.store_global(:$., @lineno += Primitive.stream_lines(@stream, separator, chomp, @external, lines))
    end
    lines
  end

  def __line(separator, limit, chomp)
    line = Primitive.stream_line(@stream, separator, chomp, @external) if @reading && !(limit || @internal || @newline)
    return __gather_line(separator, limit, chomp) unless line

    Primitive.store_global(:$., @lineno += 1)
    line
  end

  def __gather_line(separator, limit, chomp)
    __prepare_read
    encoding = __source_encoding
    return __decode("".b) if limit == 0

    paragraph = separator&.empty?
    separator = "\n\n" if paragraph
    separator = __source_separator(separator, encoding) if separator && !(separator.ascii_only? && encoding.ascii_compatible?)
    __skip_newlines if paragraph
    size = __line_size(separator, limit, encoding)
    return unless size || Primitive.stream_available(@stream) > 0

    line = size ? __take(size) : __cut_line(limit, encoding)
    __skip_newlines if paragraph && size
    __chomp(line, separator) if chomp && size
    Primitive.store_global(:$., @lineno += 1) if size || limit.nil? || line.bytesize < limit
    __decode(line)
  end

  def __source_separator(separator, encoding)
    return separator.encode(encoding) if separator == "\n" || separator == "\n\n" || @internal
    return separator if separator.encoding == encoding

    raise ArgumentError, "encoding mismatch: #{encoding} IO with #{separator.encoding} RS"
  end

  # The bytes up to the end of the next separator, or nil if the input or the limit ends first.
  def __line_size(separator, limit, encoding)
    from = 0
    while true
      __unify_newlines(from) if @newline == :universal
      if separator && (start = Primitive.stream_find(@stream, separator, from))
        next from = start + 1 unless encoding.ascii_compatible? || start % "\n".encode(encoding).bytesize == 0

        size = start + separator.bytesize
        return limit && size > limit ? nil : size
      end
      available = Primitive.stream_available(@stream)
      return if (limit && available >= limit) || !__fill

      from = [available - separator.bytesize + 1, 0].max if separator
    end
  end

  # The rest of the input, or as much as the limit allows, with the last character completed.
  def __cut_line(limit, encoding)
    line = __take(limit || Primitive.stream_available(@stream))
    16.times do
      break if limit.nil? || line.force_encoding(encoding)[-1].valid_encoding? || !__peek(0)

      line.force_encoding(Encoding::BINARY) << __take(1)
    end
    line.force_encoding(Encoding::BINARY)
  end

  def __chomp(line, separator)
    size = line.bytesize - separator.bytesize
    size -= 1 if size > 0 && line.getbyte(size - 1) == 13 && separator == "\n"
    line[size, line.bytesize] = ""
  end

  def __skip_newlines
    while (byte = __peek(0))
      if byte == 13 && @newline == :universal && __source_encoding.ascii_compatible?
        __unify_newlines(0)
      elsif byte == 10
        Primitive.stream_skip(@stream, 1)
      else
        break
      end
    end
  end

  # In text mode, separators and limits apply once CR and CRLF have become LF. Nothing before `from` is a CR.
  def __unify_newlines(from)
    return unless __source_encoding.ascii_compatible? && Primitive.stream_find(@stream, "\r", from)

    nil while __peek(Primitive.stream_available(@stream) - 1) == 13 && __fill
    Primitive.stream_unread(@stream, __take(Primitive.stream_available(@stream)).encode(universal_newline: true))
  end
end
