# Going through a String's parts, and through the Strings that follow it.
class String
  def each_byte
    return enum_for(:each_byte) { bytesize } unless block_given?

    offset = 0
    while offset < bytesize
      yield getbyte(offset)
      offset += 1
    end
    self
  end

  def each_char
    return enum_for(:each_char) { size } unless block_given?

    text = __snapshot
    offset = 0
    while (char = text.__char_at(offset))
      offset += char.bytesize
      yield char
    end
    self
  end

  def each_codepoint
    return enum_for(:each_codepoint) { size } unless block_given?

    text = __snapshot
    offset = 0
    while offset < text.bytesize
      yield text.__codepoint_at(offset)
      offset += text.__char_size_at(offset)
    end
    self
  end

  def each_grapheme_cluster(&)
    return enum_for(:each_grapheme_cluster) { __grapheme_clusters.size } unless block_given?

    __grapheme_clusters.each(&)
    self
  end

  def each_line(separator = $/, chomp: false)
    return enum_for(:each_line, separator, chomp:) unless block_given?

    if separator.nil?
      yield __copy
      return self
    end
    separator = __line_separator(separator)
    text = __snapshot
    offset = 0
    while offset < text.bytesize
      line = text.__line_at(offset, separator, chomp)
      offset = chomp || separator.empty? ? text.__next_line(offset, separator) : offset + line.bytesize
      yield line
    end
    self
  end

  alias __each_byte each_byte
  alias __each_char each_char
  alias __each_codepoint each_codepoint
  alias __each_grapheme_cluster each_grapheme_cluster
  alias __each_line each_line

  def bytes(&) = block_given? ? __each_byte(&) : __bytes

  def chars(&) = block_given? ? __each_char(&) : __chars

  def codepoints(&) = block_given? ? __each_codepoint(&) : __codepoints

  def grapheme_clusters(&) = block_given? ? __each_grapheme_cluster(&) : __grapheme_clusters

  def lines(separator = $/, chomp: false, &)
    return __each_line(separator, chomp:, &) if block_given?

    separator.nil? ? [__copy] : __lines(__line_separator(separator), chomp)
  end

  def __line_separator(separator)
    separator = Primitive.to_str(separator).__snapshot
    separator == "\n" && !encoding.ascii_compatible? ? separator.encode(encoding) : separator
  end

  def upto(last, exclusive = false, &)
    return enum_for(:upto, last, exclusive) unless block_given?

    last = Primitive.to_str(last) unless String === last
    unless (common = Encoding.compatible?(self, last))
      raise Encoding::CompatibilityError,
            "incompatible character encodings: #{encoding.__shown_name} and #{last.encoding.__shown_name}"
    end
    if bytesize == 1 && last.bytesize == 1 && ascii_only? && last.ascii_only?
      code = ord - 1
      final = exclusive ? last.ord - 1 : last.ord
      yield code.chr(common) while (code += 1) <= final
    elsif __decimal? && last.__decimal?
      Range.new(to_i, last.to_i, exclusive).each { |number| yield number.to_s.force_encoding(common) }
    else
      __each_successor(last, exclusive, &)
    end
    self
  end

  # Whether this is a number as Integer#to_s writes one that is not negative.
  def __decimal?
    first = getbyte(0)
    first && first <= 57 && (first > 48 || bytesize == 1) && ascii_only? && count("0-9") == bytesize
  end

  def __each_successor(last, exclusive)
    order = self <=> last
    return if order > 0 || (exclusive && order == 0)

    beyond = last.succ
    current = __copy
    until current == beyond
      return yield current if !exclusive && current == last

      following = current.succ
      following = Primitive.to_str(following) unless String === following
      yield current
      break if following.bytesize > last.bytesize || following.empty? || (exclusive && following == last)

      current = following
    end
  end
end
