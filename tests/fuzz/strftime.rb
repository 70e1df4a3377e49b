require_relative "../support/fuzzer"

# Templates of Time#strftime.
class StrftimeFuzzer < Fuzzer
  CONVERSIONS = [*"a".."z", *"A".."Z", "%", "+", "é"].freeze
  SECONDS = [0, -1, 951_782_400, 1_234_567_890.123456789r, -62_198_755_200, 2**40, -2**63, 10**30, 1r / 3].freeze
  ZONES = ["UTC", "-00:00", "+05:30", "-23:59:59", "-00:00:01", 1r / 3].freeze

  def generate = several(4) { one_in(5) ? pick(["a", "é", "\0", "%"]) : directive }.join

  def directive
    flags = several(2) { pick(%w[- 0 ^ # _]) }.join
    "%#{flags}#{maybe { number }}#{maybe(8) { pick(%w[E O]) }}#{one_in(6) ? "#{":" * below(5)}z" : pick(CONVERSIONS)}"
  end

  def consume(template) = Time.at(pick(SECONDS), in: pick(ZONES)).strftime(template).valid_encoding?
end

StrftimeFuzzer.run
