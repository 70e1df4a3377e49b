# Converting a String to another encoding.
class String
  def encode(destination = (absent = true), source = encoding, **options)
    converter = Encoding::Converter
    flags = converter.__flags(options)
    scrubs = options[:invalid]
    if absent
      destination = Encoding.default_internal || source
      flags |= converter::INVALID_REPLACE if flags & converter::INVALID_MASK == 0
      flags |= converter::UNDEF_REPLACE if flags & converter::UNDEF_MASK == 0
    end
    destination = converter.__lookup(destination)
    source = converter.__lookup(source)
    decorates = flags >= converter::UNIVERSAL_NEWLINE_DECORATOR
    if Encoding === source && Encoding === destination
      text = __copy.force_encoding(source)
      return scrubs ? text.scrub(options[:replace]) : text if source == destination && !decorates
      return text.force_encoding(destination) if text.ascii_only? && destination.ascii_compatible? && !decorates
      return text.__decorate(flags, options) if source == destination

      is_plain = flags < converter::UNDEF_HEX_CHARREF && options[:replace].nil? && options[:fallback].nil?
      converted = is_plain && __convert_plain(source, destination, flags >= converter::UNDEF_REPLACE)
      return converted if converted
    end
    __transcode(source, destination, flags, options).force_encoding(destination)
  end

  alias __encode encode

  def encode!(...)
    Primitive.check_frozen(self)
    __replace(__encode(...))
  end

  def __decorate(flags, options)
    return __transcode("", "", flags, options).force_encoding(encoding) if encoding.ascii_compatible?

    __encode(Encoding::UTF_8).__transcode(Encoding::UTF_8, encoding, flags, options).force_encoding(encoding)
  end

  def __transcode(source, destination, flags, options)
    fallback = options[:fallback]
    fallback &&= Primitive.try_convert(fallback, Hash, :to_hash) || (fallback if Primitive.responds?(fallback, :[]))
    converter = Encoding::Converter.__new_instance.__open(source, destination, flags, options[:replace])
    converter.__convert_whole(self, fallback)
  end
end
