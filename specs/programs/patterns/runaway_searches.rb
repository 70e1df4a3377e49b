# Searches that backtracking alone would not finish.
RUN = "a" * 50
p(/\A([a-z0-9]+[._]?)+@x\z/i.match?("#{RUN}é@x"))
p(/\A([[:alpha:]]+\s?)+\z/.match?("éß#{RUN}!"))
p(/\A(\w+\s?)+\b;/.match?("#{RUN}é"))
p(/^(\w+\s?)+\Z/.match?("#{RUN}!\n"))
p(/^(\w+ ?)+\Z/.match("#{RUN}!\nlast\n")&.offset(0))

# An automaton is asked about these, and must neither lose nor invent a match.
SLOW = "@" * 21
[
  [/(@+)+~|ss/i, "ß"], [/(@+)+~|st/i, "ﬆ"], [/(@+)+~|k/i, "\u212a"], [/(@+)+~|[[:alpha:]]/, "→"],
  [/(@+)+~|a\b/, "aé"], [/(@+)+~|a\Z/, "a\nb\n"], [/(@+)+~|a\Z/, "a\na\n"], [/(@+)+~|a\Z\n/, "a\n"]
].each { |pattern, tail| p pattern.match(SLOW + tail)&.offset(0) }
