# Generated patterns find the same matches and groups on every engine: `--jit=off` has only Oniguruma, and
# `--jit=eager` gives each pattern machine code at once. With a range of seeds, it prints each result for comparing.

$VERBOSE = nil
Regexp.timeout = 0.02 unless ARGV.empty?

class Patterns
  CHARACTERS = %w[a a b b c s k F 1 _ - \\n \\. é ß . . \\w \\W \\s \\S \\d \\h [ab] [^a] [a-c] [^\\n] [^\\s\\d] [aé] [^é]
                  [[:alpha:]] [[:^space:]] [[:graph:]] [[:print:]] [[:cntrl:]] [[:upper:]] [a-z&&[^b]] [-a] [a\\-c] [a-]
                  \\p{Word} \\P{L} \\p{^Lu} [\\p{Alnum}_] ab abc abcab ss].freeze
  ASSERTIONS = %w[^ $ \\A \\z \\Z \\b \\B \\G].freeze
  QUANTIFIERS = ["*", "+", "?", "*", "+", "?", "*?", "+?", "??", "*+", "++", "?+", "{2}", "{1,2}", "{,2}", "{2,}",
                 "{1,3}?", "{2,}?"].freeze
  GROUPS = %w[( ( ( (?: (?: (?: (?> (?i: (?m:].freeze
  LETTERS = ["a", "a", "a", "b", "b", "c", "A", "s", "S", "k", "f", "1", "_", "-", ".", " ", "\n", "ab", "abc"].freeze
  WIDE = ["é", "ß", "ſ", "\u212a", "€", "\u{1f600}"].freeze

  def initialize(seed) = @random = Random.new(seed)
  def pick(choices) = choices[@random.rand(choices.size)]
  def some(counts, &) = Array.new(pick(counts), &)
  def alternatives(depth) = some([1, 1, 1, 2, 3]) { sequence(depth) }.join("|")
  def sequence(depth) = some([0, 1, 1, 1, 2, 2, 2, 3, 3, 4]) { term(depth) }.join
  def subject(wide) = some([0, 1, 2, 3, 5, 8, 12, 20, 40]) { pick(wide && pick([0, 1, 2]) == 0 ? WIDE : LETTERS) }.join

  def term(depth)
    case @random.rand(depth.zero? ? 13 : 20)
    when 0 then pick(ASSERTIONS)
    when 1 then pick(["(?<=", "(?<!"]) + some([1, 1, 2]) { some([1, 2]) { pick(CHARACTERS) }.join }.join("|") + ")"
    when 2..7 then pick(CHARACTERS)
    when 8..12 then pick(CHARACTERS) + pick(QUANTIFIERS)
    when 13 then "#{pick(['(?=', '(?!'])}#{alternatives(depth - 1)})"
    when 14 then "(#{alternatives(depth - 1)})#{term(0)}\\1"
    else "#{pick(GROUPS)}#{alternatives(depth - 1)})#{pick(QUANTIFIERS) if pick([true, false])}"
    end
  end

  def results
    source = alternatives(pick([0, 1, 1, 2, 2, 3])).encode("UTF-8")
    pattern = Regexp.new(source, pick([0, 0, 0, 0, Regexp::IGNORECASE]))
    Array.new(12) do |index|
      text = subject(index > 6)
      match = pattern.match(text, pick([0, 0, 0, 1, 2]))
      [pattern, text, match && Array.new(match.size) { |group| match.offset(group) }, text.start_with?(pattern)]
    end
  rescue Regexp::TimeoutError
    [:slow]
  rescue RegexpError
    []
  end
end

if ARGV.empty?
  (40...120).each { |seed| puts "#{seed} #{Patterns.new(seed).results.inspect.sum}" }
else
  Range.new(*ARGV.map(&:to_i)).each { |seed| Patterns.new(seed).results.each { |result| p [seed, *result] } }
end
