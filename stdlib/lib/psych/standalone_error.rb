# The parser's error, for when there is no CRuby to take it from.
module Psych
  class Exception < ::RuntimeError; end

  class SyntaxError < Psych::Exception
    def initialize(file, line, column, offset, problem, context)
      @details = { file:, line:, column:, offset:, problem:, context: }
      super("(#{file || '<unknown>'}): #{[problem, context].compact.join(' ')} at line #{line} column #{column}")
    end

    %i[file line column offset problem context].each { |name| define_method(name) { @details[name] } }
  end
end
