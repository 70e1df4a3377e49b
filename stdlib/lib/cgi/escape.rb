# Escaping for HTML. `cgi/escape.so` adds the escaping for URLs, and goes in front of `escapeHTML`.
class CGI
  module Escape
    TABLE_FOR_ESCAPE_HTML__ = { "'" => "&#39;", "&" => "&amp;", '"' => "&quot;", "<" => "&lt;", ">" => "&gt;" }.freeze
    Primitive::HTML_ENTITIES = { "amp" => "&", "apos" => "'", "quot" => '"', "lt" => "<", "gt" => ">" }.freeze

    class_variable_set(:@@accept_charset, Encoding::UTF_8) unless CGI.class_variable_defined?(:@@accept_charset)

    def escapeHTML(text) = __as_ascii_compatible(text) { |plain| Primitive.escape_html(plain) }
    def escape_html(text) = escapeHTML(text)
    alias h escape_html

    def unescapeHTML(text)
      __as_ascii_compatible(text) do |plain|
        bytes = plain.b.gsub(/&(?:(amp|apos|quot|lt|gt)|#(\d+)|#[xX](\h+));/) do |entity|
          $1 ? Primitive::HTML_ENTITIES[$1] : __character($2 ? $2.to_i : $3.hex, plain.encoding) || entity
        end
        bytes.force_encoding(plain.encoding)
      end
    end

    def unescape_html(text) = unescapeHTML(text)

    def escapeElement(text, *elements)
      names = __any_of(elements) or return text
      text.gsub(%r{</?#{names}\b[^<>]*+>?}i) { |tag| CGI.escapeHTML(tag) }
    end
    alias escape_element escapeElement

    def unescapeElement(text, *elements)
      names = __any_of(elements) or return text
      text.gsub(%r{&lt;/?#{names}\b(?:[^&]|&(?![lg]t;)\w+;)*+(?:&gt;)?}i) { |tag| CGI.unescapeHTML(tag) }
    end
    alias unescape_element unescapeElement

    # Each name is a pattern.
    def __any_of(elements)
      elements = elements[0] if Array === elements[0]
      "(?:#{elements.join('|')})" unless elements.empty?
    end

    def __as_ascii_compatible(text)
      encoding = text.encoding
      return yield text if encoding.ascii_compatible?

      yield(text.encode(Encoding::Converter.asciicompat_encoding(encoding) || Encoding::UTF_8)).encode(encoding)
    end

    # The bytes for a numeric reference, if the encoding numbers that character as Unicode does.
    def __character(code, encoding)
      return ([code].pack("U").b if code < 0x10ffff) if encoding == Encoding::UTF_8

      code.chr if code < (encoding == Encoding::ISO_8859_1 ? 256 : 128)
    end
  end

  include Escape
  extend Escape
end

require "cgi/escape.so"
