# The output is CRuby's with the whole of Psych loaded.
require "psych.so"

class Scalars < Psych::Handler
  def scalar(*fields) = p(fields)
end

parser = Psych::Parser.new(Scalars.new)
p parser.parse("a: [1, &x 'b', *x]\n").equal?(parser), parser.handler.class, parser.mark.line
Psych::Parser.new(Psych::Emitter.new($stdout)).parse("a:   [1,   {b: c}]\nd: |\n    e\n")
begin
  Psych::Parser.new.parse("a: 1\nb: c: d", "my.yml")
rescue Psych::SyntaxError => e
  p e.class.ancestors.first(3), e.file, e.line, e.message.start_with?("(my.yml): ")
end
