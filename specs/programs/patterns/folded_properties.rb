# Properties of case where case is ignored.
SUBJECTS = ["a", "A", "é", "É", "1", "ß", "\u212a", "ſ", "ǅ"].freeze
%w[
  \p{Lower} \P{Lower} \p{^Lower} \P{^Lower} \p{Upper} \P{Upper} \p{Ll} \P{Lu} \p{Lt} \p{Uppercase_Letter} \p{CWL}
  \p{ASCII} \P{L} (?-i:\p{Lower}) (?<=\p{Lower}) [\P{Lower}] \A\p{Upper}{1}\z
].each do |source|
  pattern = Regexp.new(source, "i")
  puts "#{source} #{SUBJECTS.grep(pattern).join}"
end
