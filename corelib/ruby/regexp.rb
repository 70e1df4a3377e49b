# frozen_string_literal: true

# Regexp's option constants, its class methods such as `union`, and `match`.
class Regexp
  IGNORECASE = 1
  EXTENDED = 2
  MULTILINE = 4
  FIXEDENCODING = 16
  NOENCODING = 32

  class TimeoutError < RegexpError
  end

  class << self
    def compile(...)
      regexp = allocate
      regexp.__send__(:initialize, ...)
      regexp
    end

    def try_convert(object) = Primitive.try_convert(object, Regexp, :to_regexp)

    def last_match(group = (absent = true))
      match = Primitive.last_match
      return match if absent || !match

      match.__group(String === group || Symbol === group ? group : Primitive.to_long(group))
    end

    def union(*patterns)
      patterns = Primitive.try_convert(patterns[0], Array, :to_ary) || patterns if patterns.size == 1
      case patterns.size
      when 0 then Regexp.new("(?!)")
      when 1 then Regexp.try_convert(patterns[0]) || Regexp.new(__escape(patterns[0]))
      else __union(patterns)
      end
    end

    def __union(patterns)
      tied = nil
      has_ascii = false
      sources = patterns.map do |pattern|
        regexp = Regexp.try_convert(pattern)
        source = regexp ? regexp.__to_s : __escape(pattern)
        encoding = source.encoding
        if regexp ? regexp.fixed_encoding? : !source.ascii_only?
          raise ArgumentError, "incompatible encodings: #{tied} and #{encoding}" if tied && tied != encoding

          tied = encoding
        else
          has_ascii = true
        end
        if has_ascii && tied && !tied.ascii_compatible?
          raise ArgumentError, "incompatible encodings: #{tied} and US-ASCII"
        end

        source.b
      end
      bar = tied && !tied.ascii_compatible? ? "|".encode(tied).b : "|"
      Regexp.new(sources.join(bar).force_encoding(tied || Encoding::BINARY))
    end
  end

  def casefold? = __options & IGNORECASE != 0

  def match(string, position = 0)
    match = __match(string, position)
    match && block_given? ? yield(match) : match
  end
end
