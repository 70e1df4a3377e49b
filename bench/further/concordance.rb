# Word counts, bigrams, anagrams, spelling suggestions and line wrapping over a text with accents.
SYLLABLES = %w[ka lo mi ré su tan ber ö ni qua des por ví el na zu ge ïs ch ur].freeze
STOP_WORDS = %w[the and of a to in is].freeze

def compose(random)
  vocabulary = Array.new(4000) { Array.new(random.rand(1..4)) { SYLLABLES.sample(random: random) }.join }
  Array.new(2400) do
    sentences = Array.new(random.rand(3..8)) do
      words = Array.new(random.rand(5..16)) do
        random.rand < 0.25 ? STOP_WORDS.sample(random: random) : vocabulary[(random.rand**3 * vocabulary.size).floor]
      end
      words.join(" ").capitalize + [".", ".", "!", "?"].sample(random: random)
    end
    sentences.join(" ")
  end.join("\n\n")
end

def distance(from, to)
  previous = (0..to.length).to_a
  from.each_char.with_index(1) do |left, row|
    current = [row]
    to.each_char.with_index do |right, column|
      current << [previous[column + 1] + 1, current.last + 1, previous[column] + (left == right ? 0 : 1)].min
    end
    previous = current
  end
  previous.last
end

def wrap(paragraph, width)
  paragraph.split.each_with_object([+""]) do |word, lines|
    if lines.last.empty?
      lines.last << word
    elsif lines.last.length + word.length < width
      lines.last << " " << word
    else
      lines << word.dup
    end
  end
end

text = compose(Random.new(7))
puts "#{text.length} characters in #{text.bytesize} bytes"

3.times do |round|
  words = text.downcase.delete(".!?").split - STOP_WORDS.drop(round)
  counts = words.tally
  counts.sort_by { |word, count| [-count, word] }.first(3).each { |word, count| puts "#{word.ljust(12, ".")}#{count}" }

  bigrams = words.each_cons(2).map { |pair| pair.join(" ") }.tally
  puts bigrams.min_by { |phrase, count| [-count, phrase] }.join(": ")

  anagrams = counts.keys.group_by { |word| word.chars.sort.join }.values.select { |group| group.size > 2 }
  puts "#{anagrams.size} anagram groups, such as #{anagrams.map(&:sort).min.inspect}"

  typo = %w[kalomy berneel zugeqa][round]
  puts "#{typo}: #{counts.keys.min_by(3) { |word| [distance(typo, word), word] }.join(", ")}"

  lines = text.split("\n\n").flat_map { |paragraph| wrap(paragraph, 60 + round * 10) }
  index = Hash.new { |hash, word| hash[word] = [] }
  lines.each_with_index do |line, number|
    line.tr("éöíï", "eoii").split(" ") { |word| index[word.downcase.chomp(".")] << number + 1 if word.length > 8 }
  end
  puts "#{lines.size} lines, #{index.size} long words, #{index.sum { |_, places| places.uniq.size }} places"
  puts(lines.count { |line| line.end_with?(".", "!") && line[0] == line[0].upcase })
end
