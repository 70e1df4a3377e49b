require "strscan"

scanner = StringScanner.new("año = 12 + x1\nnext")
tokens = []
until scanner.eos?
  next if scanner.skip(/\s+/)

  tokens << [scanner.bol?, scanner.scan_integer || scanner.scan(/[[:word:]]+/) || scanner.getch, scanner.pos]
end
p tokens

[false, true].each do |fixed_anchor|
  scanner = StringScanner.new("ab cd", fixed_anchor:)
  scanner.pos = 1
  p [/\Ab/, /^b/, /(?<=a)b/, /\bb/, /\Gb/, "b"].map { |pattern| scanner.check(pattern) }
end

scanner = StringScanner.new("key: value; rest")
p scanner.scan_until(/(?<name>v\w+)(x)?;/), scanner[:name], scanner.pre_match, scanner.post_match, scanner # rubocop:disable Lint/MixedRegexpCaptureTypes
copy = scanner.dup
scanner.scan(/ r/)
p copy.matched, scanner.matched, scanner.unscan.pos

# Enough matches for the pattern to change engines.
scanner = StringScanner.new("é1 " * 2000)
count = 0
count += scanner[2].to_i while scanner.skip(/\A(é)(\d) /)
p count
