# Where Ruby's regexps differ from Oniguruma's, and searches that must end.
p "٣3é_".scan(/\d|\w/), "é a".scan(/\b./), "é".match?(/(?a)[[:alpha:]]/), "é+".scan(/[[:alpha:]]|[[:punct:]]/)
p "ks é".scan(/[\W]/i), "y".match?(/\y/), "ab".match?(/a(?:^|(?=c))*b/), "/* a */ */"[%r{/\*(?~\*/)\*/}]
p "foo".scan(/(?~foo)/), "\u00e9".match?(/\xC3\xA9/), /\u{e9 41}/.encoding

['[\w-.]', '\xff', '\u{d800}', "(?W)", "(?<a>.)(?(a)b)"].each do |source|
  p Regexp.new(source)
rescue RegexpError => e
  p e.class
end

p(/\A(a|aa)+\z/.match?("#{"a" * 80}!"), /^(a*)*$/.match?("#{"a" * 80}!"), "#{"a" * 60}c"[/(a|aa)+b|a+c/].size)
begin
  Regexp.new('\A(a|aa)+\1\z', timeout: 0.001).match?("#{"a" * 80}!")
rescue Regexp::TimeoutError => e
  p e
end

text = +"abc"
begin
  text.gsub(/./) { text.clear }
rescue RuntimeError => e
  p e
end
