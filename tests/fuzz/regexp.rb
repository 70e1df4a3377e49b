require_relative "../support/fuzzer"

# Regexp syntax. A pattern that compiles is shown and matched, some often enough to become machine code.
class RegexpFuzzer < Fuzzer
  ATOMS = <<~'TEXT'.split.freeze
    a b ab é ß ſ 😀 . ^ $ \A \z \Z \b \B \G \K \R \X \d \D \w \W \s \S \h \H \n \e \0 \07 \400 \x41 \xE9 \xC3\xA9 \x \u00e9
    \u{61} \u{1F600} \u{110000} \uD800 \u{} \cA \C-a \M-a \M-\C-a \1 \2 \9 \k<a> \k<1> \k<-1> \k<a+0> \k'a' \g<a> \g<0> \g<1>
    \g<-1> \g<+1> \p{Alpha} \p{^L} \P{Hiragana} \p{a} \/ \\ \y \N \O (?#a) (?i) (?-i) (?x) (?a) (?u) # { } ]
  TEXT
  MEMBERS = <<~'TEXT'.split.freeze
    a a-z z-a é-😀 - ^ && \w \W \d \H \s \b \] \x80-\xFF \0-\x7F \u{61} \u00e0-\u00ff \w-a [:alpha:] [:^word:] [:a:] [: \p{Lu} \P{L}
  TEXT
  GROUPS = %w[( ( (?: (?: (?= (?! (?<= (?<! (?> (?~ (?<a> (?'b' (?<é> (?i: (?mx-i: (?a: (?u: (?d: (?(1) (?(<a>)].freeze
  SUBJECTS = ["", "a", "ab" * 6, "aaaaaaaab\n", "Éé ß SS 😀\r\n1_", "\xFFa".b, "aé".encode("UTF-16LE"), "あa".encode("EUC-JP")].freeze

  def generate(depth = 3) = Array.new(one_in(4) ? 2 : 1) { several(3) { atom(depth) + maybe(3) { quantifier } }.join }.join("|")

  def atom(depth)
    case below(depth > 0 ? 8 : 5)
    when 0 then set(depth)
    when 1, 2 then pick(ATOMS)
    when 3, 4 then pick(["a", "b", " "])
    else "#{pick(GROUPS)}#{generate(depth - 1)})"
    end
  end

  def set(depth) = "[#{maybe(3) { "^" }}#{several(3) { depth > 0 && one_in(6) ? set(depth - 1) : pick(MEMBERS) }.join}]"

  def quantifier = pick(["*", "+", "?", "{#{number}}", "{#{number},}", "{,#{number}}", "{#{number},#{number}}"]) + maybe(3) { pick(%w[? +]) }

  def consume(source)
    regexp = Regexp.new(source, below(8) | (one_in(10) ? pick([16, 32]) : 0), timeout: 0.05)
    tolerating { [regexp.inspect, regexp.names, Regexp.linear_time?(regexp), Regexp.union(regexp, "a")] }
    3.times { tolerating { search(regexp, pick(SUBJECTS)) } }
    return unless one_in(4)

    600.times { regexp.match?("é") || regexp.match?("a") }
    3.times { tolerating { search(regexp, pick(SUBJECTS)) } }
  end

  def search(regexp, subject)
    match = regexp.match(subject, below(3))
    [match.inspect, match.pre_match, match.post_match, match.named_captures, Array.new(match.size) { match.offset(it) }] if match
    [subject.gsub(regexp, '\0\1\`'), subject.scan(regexp), subject.split(regexp), subject.rpartition(regexp)]
  end
end

RegexpFuzzer.run
