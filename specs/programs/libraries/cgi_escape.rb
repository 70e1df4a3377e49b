require "cgi/escape"

p CGI.escape("a b*é~"), CGI.unescape("a+%C3%A9"), CGI.escape_uri_component("a b"), CGI.unescape_uri_component("a+%20")
p CGI.escapeHTML(%(<"é'&>)), CGI.escape_html("<"), CGI.h(">"), CGI.unescape_html("&lt;"), CGI.unescapeHTML("\xFF&lt;")
references = "&#0;&#65;&#128;&#255;&#256;&#xd800;&#x10ffff;&#X41;&#00000000065;&apos;&AMP;&amp;lt;&&lt;&#;&#x;&#65&nbsp;"
%w[UTF-8 ISO-8859-1 BINARY EUC-JP].each { |name| p(CGI.unescapeHTML(references.encode(name)).then { [_1.b, _1.encoding] }) }
p CGI.escapeHTML("é<'".encode("UTF-16LE")), CGI.unescapeHTML("é&lt;&#233;".encode("UTF-16LE"))

html = %(<a><A x="1"></a><ab><a-b><a <b> <a\n>x<a)
p CGI.escapeElement(html, "a"), CGI.escape_element(html, %w[b ab]), CGI.escapeElement(html)
p CGI.unescapeElement(CGI.escapeHTML(html), "a"), CGI.unescape_element("&lt;a &amp; &x &#39; &gt; &lt;b&gt;&amp;", %w[a b])
p Object.new.extend(CGI::Escape).then { [_1.escape("a b"), _1.unescape("%41"), _1.h("<")] }
