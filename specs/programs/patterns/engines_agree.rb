# A pattern that is used much moves to machine code, and must keep giving the same answers.
PATTERNS = [
  /(\w+)=([\d.]+)/, /\b(a|ab)(c|bcd)?/, /^$/, /^(\s*)#/, /\d+\Z/, /[^a-c\s]+?x/i,
  Regexp.new("(?<k>[a-z]+)(:)(?<v>\\h{2,})"),
  /(a*)*b/, /(a+?)*/, /a{2}?b/, /(?i)B|c/, /x*/, / a + # many
  b/x, /é(.)/, /(?<=a)b/, /\W/i, /[[:alpha:]-]+/
].freeze
SUBJECTS = ["", "k=1.5 j=22", "abcd abc", "a\n", "a\n\n  # b", "12\n", "ABDx dX", "key:0fa", "aab", "é€ aéb-ſk"].freeze

def answers(pattern) = SUBJECTS.map { |subject| subject.gsub(pattern) { "<#{$~.to_a.inspect}@#{$~.begin(0)}>" } }

PATTERNS.each do |pattern|
  cold = answers(pattern)
  ["~" * 300, "€" * 100].each { |filler| 400.times { pattern.match?(filler) } }
  puts cold.inspect
  puts "#{pattern.inspect} changed its answers" unless answers(pattern) == cold
end
