# Programs that nest or repeat one construct. Each maps a count to source text.
module Sources
  def self.nest(open, core, close, before = "") = ->(count) { "#{before}#{open * count}#{core}#{close * count}" }
  def self.chain(first, link, last = "") = ->(count) { "#{first}#{Array.new(count) { link.gsub("N", it.to_s) }.join}#{last}" }

  NESTED = {
    "parentheses" => nest("(", "1", ")"),
    "arrays" => nest("[", "", "]"),
    "splats" => nest("[*", "1", "]"),
    "hashes" => nest("{a: ", "1", "}"),
    "blocks" => nest("tap { ", "1", " }"),
    "lambdas" => nest("-> { ", "1", " }"),
    "default values" => nest("->(a = ", "1", ") {}"),
    "arguments" => nest("Array(", "1", ")"),
    "indexes" => nest("a[", "0", "]", "a = [0]; "),
    "interpolations" => nest('"#{', "1", '}"'),
    "begin" => nest("begin\n", "1", "\nend"),
    "rescue" => nest("begin\n", "1", "\nrescue\n2\nend"),
    "ensure" => nest("begin\n1\nensure\n", "1", "\nend"),
    "if" => nest("if a\n", "1", "\nend", "a = 1; "),
    "while" => nest("while a\n", "a = nil", "\nend", "a = 1; "),
    "for" => nest("for a in [1]\n", "1", "\nend"),
    "case" => nest("case 1\nwhen 1\n", "1", "\nend"),
    "def" => nest("def a\n", "1", "\nend"),
    "modules" => nest("module A\n", "1", "\nend"),
    "singleton classes" => nest("class << self\n", "1", "\nend"),
    "not" => nest("!", "1", ""),
    "negation" => nest("- ", "a", "", "a = 1; "),
    "defined?" => nest("defined?(", "a", ")"),
    "defined? of arrays" => ->(count) { "defined?(#{nest("[", "a", "]")[count]})" },
    "defined? of calls" => chain("defined?(a", ".a", ")"),
    "defined? of constants" => chain("defined?(Object", "::Object", ")"),
    "assignments" => nest("a = ", "1", ""),
    "operator assignments" => nest("a += ", "1", "", "a = 0; "),
    "conditional operators" => nest("a ? 1 : ", "2", "", "a = nil; "),
    "powers" => nest("1 ** ", "1", ""),
    "targets" => ->(count) { "#{nest("(", "a, b", "), c")[count]} = 1" },
    "parameters" => ->(count) { "proc { |#{nest("(", "_", ", _)")[count]}| }.call(1)" },
    "array patterns" => nest("[", "", "]", "[] in "),
    "hash patterns" => nest("{a: ", "1", "}", "{} in "),
    "grouped patterns" => nest("(", "1", ")", "1 in "),
    "regexp groups" => ->(count) { "/#{nest("(?:", "a", ")")[count]}/ =~ 'a'" },
    "named regexp groups" => ->(count) { "/#{nest("(?<a>", "a", ")")[count]}/ =~ 'a'" },
    "regexp classes" => ->(count) { "/#{nest("[", "a", "]")[count]}/ =~ 'a'" },
    "sum" => chain("1", " + 1"),
    "calls" => chain("1", ".abs"),
    "safe calls" => chain("1", "&.abs"),
    "calls with blocks" => chain("1", ".tap {}"),
    "index chain" => chain("1", "[0]"),
    "constant path" => chain("Object", "::Object"),
    "and" => chain("a = 1; a", " && a"),
    "or" => chain("a = nil; a", " || a"),
    "or as a condition" => chain("a = nil; 1 if a", " or a"),
    "if modifiers" => chain("a = 1; a", " if a"),
    "while modifiers" => chain("a = nil; a", " while a"),
    "rescue modifiers" => chain("1", " rescue 1"),
    "pattern captures" => chain("1 in 1", " => _a"),
    "pattern alternatives" => chain("-1 in 0", " | N"),
    "elsif" => chain("a = nil; if a\n", "elsif a then N\n", "end")
  }.freeze

  MALFORMED = {
    "unclosed parentheses" => nest("(", "1", ""),
    "unclosed arrays" => nest("[", "", ""),
    "unclosed blocks" => nest("tap do\n", "1", ""),
    "syntax errors" => chain("", "1 = )\n")
  }.freeze

  # Lists in the source that are nests in the tree.
  CLAUSES = {
    "splatted elements" => chain("a = [1]; [", "*a, ", "]"),
    "splatted pairs" => chain("a = {}; {", "**a, ", "}"),
    "when clauses" => chain("case -1\n", "when N then 1\n", "end"),
    "when values" => chain("case -1\nwhen ", "N, ", "nil then 1\nend"),
    "in clauses" => chain("case -1\n", "in N then 1\n", "else 2\nend"),
    "pattern elements" => chain("[] in [", "N, ", "1]"),
    "pattern keys" => chain("{} in {", "aN: 1, ", "b: 1}"),
    "rescue clauses" => chain("begin\nraise\n", "rescue IOError then 1\n", "rescue then 2\nend"),
    "rescued classes" => chain("begin\nraise\nrescue ", "IOError, ", "RuntimeError\nend")
  }.freeze

  FLAT = {
    "statements" => chain("a = 0\n", "a += N\n"),
    "variables" => chain("", "aN = 1\n"),
    "instance variables" => chain("", "@aN = 1\n"),
    "constants" => chain("", "AN = 1\n"),
    "methods" => chain("", "def aN = 1\n"),
    "blocks" => chain("", "tap { N }\n"),
    "guards" => chain("def a(b)\n", "return 1 if b == N\n", "end; a(-1)"),
    "elements" => chain("a = 1; [", "a, ", "]"),
    "literal elements" => chain("[", "N, ", "]"),
    "words" => chain("%w[", "aN ", "]"),
    "pairs" => chain("a = 1; {", "N => a, ", "}"),
    "arguments" => chain("a = 1; [].push(", "a, ", ")"),
    "keywords" => chain("def a(**) = 1; a(", "aN: 1, ", ")"),
    "parameters" => chain("proc { |", "aN, ", "b| }.call"),
    "optional parameters" => chain("def a(", "aN = 1, ", "b) = 1; a(1)"),
    "keyword parameters" => chain("def a(", "aN: 1, ", "b: 1) = 1; a"),
    "targets" => chain("", "a, ", "b = 1"),
    "interpolations" => chain('a = 1; "', "\#{a}", '"'),
    "adjacent strings" => chain("", "'a' "),
    "heredocs" => chain("", "a = <<~A\n  N\nA\n"),
    "digits" => chain("1", "0"),
    "regexp alternatives" => chain("/", "aN|", "b/ =~ 'b'")
  }.freeze
end
