require_relative "../support/fuzzer"

# Templates of Array#pack and String#unpack, and the data that they decode.
class PackFuzzer < Fuzzer
  # `p` and `P` are among them: no bytes may make `unpack` follow a pointer.
  DIRECTIVES = "CcSsLlQqJjIiNnVvUwDdFfEeGgAaZBbHhuMmpP@xX".chars.freeze

  def generate = several(4) { one_in(12) ? pick([" ", "\n", "# a\n", "%", "\0"]) : directive }.join

  def directive = "#{pick(DIRECTIVES)}#{maybe(10) { pick(%w[_ ! < > !< <>]) }}#{maybe { one_in(3) ? "*" : number }}"

  def consume(template)
    packed = tolerating { Array.new(6) { value }.pack(template, buffer: one_in(4) ? bytes(9) : nil) }
    data = packed && packed.bytesize < 1000 && one_in(2) ? packed : encoded
    mutate(data.force_encoding("BINARY")) if one_in(2)
    tolerating { data.unpack1(template, offset: below(4)) }
    data.unpack(template)
  end

  def encoded = one_in(2) ? bytes(40) : [bytes(70)].pack(pick(%w[u m m0 M]))

  def vast?(template) = template.b.match?(/\d{6}/)
end

PackFuzzer.run
