# Text as bytes with an encoding. Whatever crunches those bytes is a primitive.
class String
  def self.try_convert(object) = Primitive.try_convert(object, String, :to_str)

  alias initialize_copy replace
  private :initialize_copy

  def chomp(separator = $/) = __chomp(separator)

  def chomp!(separator = $/) = __chomp!(separator)

  def crypt(salt) = __crypt(salt) || raise(Errno::EINVAL, "crypt")

  def __compare_inversely(other) = Primitive.compare_inversely(self, other)

  def scrub(replacement = nil)
    return __copy if valid_encoding?

    replacement = __scrub_replacement(replacement) unless block_given? && replacement.nil?
    text = __snapshot
    result = text.byteslice(0, 0)
    offset = 0
    while (invalid = text.__next_invalid(offset))
      start, size = invalid
      result << text.byteslice(offset, start - offset)
      result << (replacement || __check_replacement(yield(text.byteslice(start, size))))
      offset = start + size
    end
    result << text.byteslice(offset, text.bytesize)
  end

  def scrub!(replacement = nil, &) = valid_encoding? ? self : __replace(scrub(replacement, &))

  def __scrub_replacement(given)
    return __check_replacement(given) unless given.nil?

    encoding.__unicode? ? String.new(encoding:) << 0xFFFD : "?"
  end

  def __check_replacement(replacement)
    replacement = Primitive.to_str(replacement)
    raise ArgumentError, "replacement must be valid byte sequence '#{replacement}'" unless replacement.valid_encoding?
    return replacement if replacement.ascii_only? ? encoding.ascii_compatible? : replacement.encoding == encoding

    raise Encoding::CompatibilityError,
          "incompatible character encodings: #{encoding.__shown_name} and #{replacement.encoding.__shown_name}"
  end

  def unicode_normalize(form = :nfc)
    case encoding
    when Encoding::UTF_8
      (__normalize(form) if Symbol === form) or raise ArgumentError, "Invalid normalization form #{form}."
    when Encoding::US_ASCII
      __copy
    when Encoding::UTF_16BE, Encoding::UTF_16LE, Encoding::UTF_32BE, Encoding::UTF_32LE, Encoding::GB18030
      encode(Encoding::UTF_8).unicode_normalize(form).encode(encoding)
    else
      raise Encoding::CompatibilityError, "Unicode Normalization not appropriate for #{encoding}"
    end
  end

  def unicode_normalize!(form = :nfc) = __replace(unicode_normalize(form))

  def unicode_normalized?(form = :nfc) = unicode_normalize(form) == self
end
