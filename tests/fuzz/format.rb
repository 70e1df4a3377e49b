require_relative "../support/fuzzer"

# Templates of Kernel#format.
class FormatFuzzer < Fuzzer
  def generate = several(3) { one_in(4) ? pick(["a", "é", "%%", "\n", "\0"]) : directive }.join

  def directive = "%#{several(3) { modifier }.join}#{pick("bBdiouxXeEfgGaAcps%".chars)}"

  def modifier
    case below(9)
    when 0, 1 then number.to_s
    when 2, 3 then ".#{maybe { number }}"
    when 4 then "#{maybe { "." }}*#{maybe { "#{number}$" }}"
    when 5 then pick(["#{number}$", "<a>", "{é}", "<>"])
    else pick([" ", "#", "+", "-", "0"])
    end
  end

  def consume(template)
    # Tens of millions of a Rational's digits take longer than an input may.
    values = Array.new(6) { value }.map { Rational === it && template.b.match?(/\.\d{8}/) ? it.to_f : it }
    format(template, *(one_in(8) ? [{ a: values[0], é: values[1] }] : values)).valid_encoding?
  end

  def vast?(template) = template.b.match?(/\d{9}|\*/)
end

FormatFuzzer.run
