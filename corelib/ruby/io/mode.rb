# How to open a stream, from the mode and the options of `IO.new`, `File.open` and their like.
class Primitive::Mode
  def flags = @flags
  def permissions = @permissions
  def binary? = @binary
  def text? = @text
  def bom? = @bom
  def external = @external
  def internal = @internal
  def options = @options
  def given? = @given
  def readable? = @flags & Primitive::O_ACCMODE != File::WRONLY
  def writable? = @flags & Primitive::O_ACCMODE != File::RDONLY

  def initialize(mode, permissions, options, default = File::RDONLY, checks_encoding: true)
    @options = options
    has_options = !options.empty?
    mode = once(mode, :mode, "mode") if has_options
    @permissions = has_options ? once(permissions, :perm, "perm") : permissions
    @flags = default
    @given = !mode.nil?
    if @given
      number = String === mode ? nil : Integer.try_convert(mode)
      number ? @flags = Primitive.to_c_int(number) : parse(Primitive.to_str(mode))
    end
    apply_options if has_options
    Primitive.check_text_encoding(@external, @internal) if @external && checks_encoding && readable? && !@binary
  end

  private

  def once(argument, key, name)
    return argument if @options[key].nil?
    raise ArgumentError, "#{name} specified twice" unless argument.nil?

    @options[key]
  end

  def parse(text)
    access, encodings = text.split(":", 2)
    @flags = case access && access[0]
             when "r" then File::RDONLY
             when "w" then File::WRONLY | File::CREAT | File::TRUNC
             when "a" then File::WRONLY | File::CREAT | File::APPEND
             else invalid(text)
             end
    access[1..].each_char do |letter|
      case letter
      when "+" then @flags = (@flags & ~Primitive::O_ACCMODE) | File::RDWR
      when "b" then @binary = true
      when "t" then @text = true
      when "x" then access.start_with?("w") ? @flags |= File::EXCL : invalid(text)
      else invalid(text)
      end
    end
    invalid(text) if @binary && @text
    @external, @internal, @bom = Primitive.parse_encodings(@encodings = encodings) if encodings
  end

  def invalid(text) = raise(ArgumentError, "invalid access mode #{text}")

  def apply_options
    @flags |= Primitive.to_c_int(@options[:flags]) unless @options[:flags].nil?
    apply_binary(@options[:textmode], @options[:binmode])
    apply_encodings(@options[:encoding], @options[:external_encoding], @options.fetch(:internal_encoding, false))
    raise ArgumentError, "newline decorator with binary mode" if @binary && Primitive.newline_option(@options)

    Primitive.conversion_options(@options)
  end

  def apply_binary(text, binary)
    unless text.nil?
      raise ArgumentError, "textmode specified twice" if @text
      raise ArgumentError, "both textmode and binmode specified" if @binary

      @text = text
    end
    return if binary.nil?
    raise ArgumentError, "binmode specified twice" if @binary
    raise ArgumentError, "both textmode and binmode specified" if @text && (binary || text.nil?)

    @binary = binary
  end

  # An internal encoding of false means none at all, where nil means the default.
  def apply_encodings(both, external, internal)
    separate = external || internal != false
    return unless both || separate
    raise ArgumentError, "encoding specified twice" if @encodings

    if separate
      ignored = "Ignoring encoding parameter '#{both}': #{external ? 'external' : 'internal'}_encoding is used"
      Primitive.warn(ignored) if both
      @external = external && Primitive.to_encoding(external)
      @internal = internal == false ? nil : Primitive.internal_encoding(internal || "-")
    elsif Encoding === both
      @external = both
    else
      @external, @internal, @bom = Primitive.parse_encodings(Primitive.to_str(both))
    end
  end
end
