# Fast versions of the commonest methods of `CGI::Escape`, which keeps the encodings that are not ASCII-compatible.
class CGI
  module Escape; end

  module EscapeExt
    def escapeHTML(text) = (text = Primitive.to_str(text)).encoding.ascii_compatible? ? Primitive.escape_html(text) : super
    def escape(text) = Primitive.escape_url(text, true)
    def escapeURIComponent(text) = Primitive.escape_url(text, false)
    alias escape_uri_component escapeURIComponent
    def unescape(text, encoding = __charset) = __unescape(text, true, encoding)
    def unescapeURIComponent(text, encoding = __charset) = __unescape(text, false, encoding)
    alias unescape_uri_component unescapeURIComponent
    def unescapeHTML(text) = super(Primitive.to_str(text))

    def __charset = CGI.class_variable_get(:@@accept_charset)

    def __unescape(text, plus_is_space, encoding)
      result = Primitive.unescape_url(text, plus_is_space)
      original = result.encoding
      result.force_encoding(encoding).valid_encoding? ? result : result.force_encoding(original)
    end
  end

  Escape.prepend(EscapeExt)
  extend EscapeExt
end
