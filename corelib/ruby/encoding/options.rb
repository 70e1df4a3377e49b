# The keywords of a conversion, as flags.
class Encoding::Converter
  # In the order in which they apply.
  def self.__decorators
    {
      "xml_text_escape" => XML_TEXT_DECORATOR, "xml_attr_content_escape" => XML_ATTR_CONTENT_DECORATOR,
      "xml_attr_quote" => XML_ATTR_QUOTE_DECORATOR, "crlf_newline" => CRLF_NEWLINE_DECORATOR,
      "cr_newline" => CR_NEWLINE_DECORATOR, "lf_newline" => LF_NEWLINE_DECORATOR,
      "universal_newline" => UNIVERSAL_NEWLINE_DECORATOR
    }
  end

  def self.__flags(options)
    return 0 if options.empty?

    invalid = __replace_flag(options[:invalid], INVALID_REPLACE, "invalid")
    undefined = __replace_flag(options[:undef], UNDEF_REPLACE, "undefined")
    undefined = UNDEF_REPLACE if !options[:replace].nil? && invalid == 0
    invalid | undefined | __xml_flags(options[:xml]) | __newline_flags(options)
  end

  def self.__replace_flag(value, flag, kind)
    return 0 if value.nil?

    value == :replace ? flag : raise(ArgumentError, "unknown value for #{kind} character option")
  end

  def self.__xml_flags(value)
    case value
    when nil then 0
    when :text then XML_TEXT_DECORATOR | UNDEF_HEX_CHARREF
    when :attr then XML_ATTR_CONTENT_DECORATOR | XML_ATTR_QUOTE_DECORATOR | UNDEF_HEX_CHARREF
    else __unexpected(:xml, value)
    end
  end

  def self.__newline_flags(options)
    case (style = options[:newline])
    when nil
      (options[:crlf_newline] ? CRLF_NEWLINE_DECORATOR : 0) | (options[:cr_newline] ? CR_NEWLINE_DECORATOR : 0) |
        (options[:lf_newline] ? LF_NEWLINE_DECORATOR : 0) |
        (options[:universal_newline] ? UNIVERSAL_NEWLINE_DECORATOR : 0)
    when :universal, :crlf, :cr, :lf then __decorators["#{style}_newline"]
    else __unexpected(:newline, style)
    end
  end

  def self.__unexpected(option, value)
    raise ArgumentError, "unexpected value for #{option} option#{": #{value}" if Symbol === value}"
  end
end
