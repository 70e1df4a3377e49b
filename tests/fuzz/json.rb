require_relative "../support/fuzzer"
require "json"

# JSON text. What parses is generated again, and that must parse to the same.
class JsonFuzzer < Fuzzer
  class Mismatch < Exception; end # rubocop:disable Lint/InheritException

  WORDS = %w[null true false NaN Infinity -Infinity 0 -0 -0.0 01 1. .5 1e5 1E-400 1.5e+400 9223372036854775808 -].freeze
  PIECES = ["a", "é", "😀", "\xFF", "\t", '\n', '\"', '\\\\', '\/', '\q', '\u0000', '\u00e9', '\ud83d', '\ude00', '\u12', "json_class"].freeze
  OPTIONS = %i[allow_nan allow_trailing_comma allow_duplicate_key allow_control_characters symbolize_names freeze].freeze

  def generate(depth = 4)
    text = case below(depth > 0 ? 7 : 3)
           when 0 then pick(WORDS)
           when 1 then "#{maybe { "-" }}#{number}#{maybe { ".#{number}" }}#{maybe { "e#{maybe { "-" }}#{number}" }}"
           when 2 then string
           when 3, 4 then "[#{several(3) { generate(depth - 1) }.join(",")}#{maybe(20) { "," }}]"
           else "{#{several(3) { "#{string}#{space}:#{generate(depth - 1)}" }.join(",")}#{maybe(20) { "," }}}"
           end
    "#{space}#{text}#{space}"
  end

  def string = "\"#{several(3) { pick(PIECES) }.join}\""
  def space = maybe(6) { pick([" ", "\r\n", "/* a */", "// a\n"]) }

  def consume(text)
    options = several(3) { [pick(OPTIONS), true] }.to_h.merge(max_nesting: pick([100, false, 2]))
    parsed = JSON.parse(text, options)
    again = one_in(2) ? JSON.generate(parsed, ascii_only: one_in(2), script_safe: one_in(2)) : JSON.pretty_generate(parsed)
    raise Mismatch, again unless JSON.parse(again, options) == parsed
  end
end

JsonFuzzer.run
