# Source that nests or repeats a construct 200,000 times runs, or is refused. Within the documented limits it runs, and
# however deep it is, it does not overrun a stack that is nearly full.
module Isolation
  # The parser reserves a stack in proportion to the text.
  ADDRESS_SPACE = 12 << 30
end

require_relative "../support/limits"
require_relative "../support/sources"

$VERBOSE = nil
def run(text) = TOPLEVEL_BINDING.eval(text)

# Runs the block a few hundred frames from the end of the stack.
def at_the_edge(spare = [300], &)
  at_the_edge(spare, &)
rescue SystemStackError
  (spare[0] -= 1) == 0 ? yield : raise
end

# About the deepest lambda of this source that is accepted.
def deepest(source)
  [9900, 4900, 3200, 2000].each do |count|
    return run("-> { #{source[count]}\n}")
  rescue SyntaxError
    next
  end
  nil
end

Sources::NESTED.each do |name, source|
  survives("#{name}, 200,000 deep", SyntaxError) { run(source[200_000]) }
  survives("#{name}, 200 deep") { run(source[200]) }
  survives("#{name}, on a full stack", SystemStackError, SyntaxError) do
    program = deepest(source)
    Fiber.new { at_the_edge(&program) }.resume if program
  end
end

[["(", ")"], ["(?:", ")*"], ["(?:b|", ")"], ["(?=", ")"], ["[", "]"]].each do |open, close|
  survives("regexps of #{open}#{close}, on a full stack") do
    source = Sources.nest(open, "a", close)[2000]
    Fiber.new { at_the_edge { Regexp.new(source).then { |regexp| 600.times { regexp.match?("a") } } } }.resume
  end
end

Sources::MALFORMED.each { |name, source| raises(name, SyntaxError) { run(source[200_000]) } }

Sources::CLAUSES.each do |name, source|
  survives("200,000 #{name}", SyntaxError) { run(source[200_000]) }
  survives("3,000 #{name}") { run(source[3000]) }
end

Sources::FLAT.each { |name, source| survives("200,000 #{name}") { run(source[200_000]) } }
