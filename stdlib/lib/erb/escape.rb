# The HTML escaping that ERB's templates call.
class ERB
  module Escape
    def html_escape(value)
      text = String === value ? value : Primitive.convert(value, String, :to_s)
      return Primitive.escape_html(text) if text.encoding.ascii_compatible?

      require "cgi/escape"
      CGI.escapeHTML(text)
    end
    module_function :html_escape
  end
end
