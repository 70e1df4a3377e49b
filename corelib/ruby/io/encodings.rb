# The encodings that an IO converts between, and its newlines.

def Primitive.check_text_encoding(external, internal)
  return if external.ascii_compatible? || internal || Encoding.default_internal

  raise ArgumentError, "ASCII incompatible encoding needs binmode"
end

def Primitive.internal_encoding(name)
  name = Primitive.to_str(name) unless Encoding === name
  name != "-" && Primitive.to_encoding(name)
end

# The external and the internal encoding of text such as "BOM|UTF-8:EUC-JP", and whether it asks for a mark.
def Primitive.parse_encodings(text)
  raise ArgumentError, "invalid encoding name (non ASCII)" unless text.encoding.ascii_compatible?

  external, internal = text.split(":", 2)
  external ||= ""
  if (bom = external[0, 4].casecmp?("bom|"))
    external = external[4..]
    bom = external[0, 3].casecmp?("utf")
    Primitive.warn("BOM with non-UTF encoding #{external} is nonsense") unless bom
  end
  [Primitive.supported_encoding(external), internal && internal != "-" && Primitive.supported_encoding(internal), bom]
end

def Primitive.supported_encoding(name)
  Encoding.find(name)
rescue ArgumentError
  Primitive.warn("Unsupported encoding #{name} ignored")
  nil
end

def Primitive.newline_option(options)
  case (style = options[:newline])
  when :universal, :crlf, :cr, :lf then style
  when nil then %i[universal crlf cr].find { |name| options[:"#{name}_newline"] }
  else raise ArgumentError, "unexpected value for newline option#{": #{style}" if Symbol === style}"
  end
end

# Those of the options that are for `String#encode`, or nil.
def Primitive.conversion_options(options)
  Primitive.newline_option(options)
  chosen = options.slice(:invalid, :undef, :replace, :fallback, :xml).compact
  return if chosen.empty?

  chosen[:replace] &&= Primitive.to_str(chosen[:replace])
  "".encode(Encoding::UTF_16LE, **chosen)
  chosen
end

class IO
  def __configure(mode)
    @binmode = mode.binary?
    @newline = :universal if mode.text? && @readable
    __use_encodings(mode.external || (Encoding::BINARY if @binmode && mode.internal.nil?), mode.internal)
    __use_conversion(mode.options) unless mode.options.empty?
    found = __take_bom if mode.bom? && @readable
    __use_encodings(found, mode.internal) if found
    self
  end

  def __use_encodings(external, internal)
    internal = Encoding.default_internal if internal.nil?
    actual = internal && (external || Encoding.default_external)
    internal = nil if actual && actual == Encoding::BINARY
    @external = internal ? actual : external
    @internal = internal && internal != actual ? internal : nil
    @buffering = false
  end

  def __use_conversion(options)
    @conversion = Primitive.conversion_options(options)
    @newline = Primitive.newline_option(options) || @newline
  end

  def external_encoding = __initialized && (@external || (Encoding.default_external unless @writable))

  def internal_encoding = __initialized && @internal

  def set_encoding(external, internal = nil, **options)
    __initialized
    if !internal.nil?
      external = Primitive.to_encoding(external)
      internal = Primitive.internal_encoding(internal)
    elsif !(external.nil? || Encoding === external)
      external, internal = Primitive.parse_encodings(Primitive.to_str(external))
    end
    raise ArgumentError, "newline decorator with binary mode" if @binmode && Primitive.newline_option(options)

    Primitive.check_text_encoding(external || Encoding.default_external, internal) if @readable && !@binmode
    __use_conversion(options)
    __use_encodings(external, internal)
    @writer&.set_encoding(@external, @internal, **options)
    self
  end

  def binmode
    __fd
    @writer&.binmode
    @binmode = true
    @newline = @conversion = nil
    __use_encodings(Encoding::BINARY, nil)
    self
  end

  def binmode? = __fd && (@binmode ? true : false)

  def set_encoding_by_bom
    __fd
    raise ArgumentError, "ASCII incompatible encoding needs binmode" unless @binmode
    raise ArgumentError, "encoding conversion is set" if @internal
    raise ArgumentError, "encoding is set to #{@external} already" if @external && @external != Encoding::BINARY

    found = __take_bom if @readable
    __use_encodings(found, nil) if found
    found
  end

  def __take_bom
    __prepare_read
    encoding, size = Primitive.byte_order_mark { |index| __peek(index) }
    Primitive.stream_skip(@stream, size) if encoding
    encoding
  end
end

# The encoding that a mark at the start of some input names, and its size. The block gives the byte at an index.
def Primitive.byte_order_mark
  marks = { "UTF-8" => [0xef, 0xbb, 0xbf], "UTF-32LE" => [0xff, 0xfe, 0, 0], "UTF-16LE" => [0xff, 0xfe],
            "UTF-16BE" => [0xfe, 0xff], "UTF-32BE" => [0, 0, 0xfe, 0xff] }
  name, mark = marks.find { |_, bytes| (0...bytes.size).all? { |index| yield(index) == bytes[index] } }
  name && [Encoding.find(name), mark.size]
end
