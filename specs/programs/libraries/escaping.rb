require "erb/escape"

p ERB::Escape.html_escape(%(<a href="x">é & 'y'</a>)), ERB::Escape.html_escape(1), ERB::Escape.html_escape("<\xFF".b)

class CGI
  @@accept_charset = Encoding::UTF_8
end
require "cgi/escape.so"

p CGI.escape("a b*é~"), CGI.escapeURIComponent("a b+"), CGI.unescape("a+%C3%A9%z%4"), CGI.unescapeURIComponent("a+%20")
