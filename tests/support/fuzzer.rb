require_relative "isolation"

# Feeds a parser inputs that are generated from its grammar, half of them then mutated. A crash, a hang or an exception
# that is not a StandardError is a finding. A fuzzer defines `generate`, which gives a String, and `consume`.
#
#   truby tests/fuzz/format.rb              a fixed number of inputs
#   truby tests/fuzz/format.rb 600 7        600 seconds of processor time, from seed 7
class Fuzzer
  BATCH = 5000
  FIXED_BATCHES = 4
  SECONDS_FOR_AN_INPUT = 5
  NUMBERS = [0, 1, 2, 3, 7, 16, 64, 255, 256, 1000, 65_536].freeze
  VAST_NUMBERS = [2**31 - 1, 2**31, 2**32, 2**45, 2**63 - 1, 2**63, 2**64, 10**30].freeze
  ENCODINGS = %w[BINARY US-ASCII ISO-8859-1 Shift_JIS EUC-JP GB18030 UTF-16LE UTF-32BE UTF-16 UTF-7].freeze

  def self.run
    $VERBOSE = nil
    seconds = ARGV[0] && Float(ARGV[0])
    fuzzer = new(Integer(ARGV.fetch(1, 1)))
    batches = 0
    until seconds ? Process.times.then { it.cutime + it.cstime } >= seconds : batches == FIXED_BATCHES
      fuzzer.try(batches * BATCH...(batches + 1) * BATCH)
      batches += 1
    end
    puts "#{name}: #{batches * BATCH} inputs" if seconds
  end

  def initialize(seed)
    @seed = seed
  end

  def try(numbers)
    number, failure = Isolation.run(SECONDS_FOR_AN_INPUT) { numbers.each { attempt(it) } }
    return unless failure
    # The vast result of an earlier input may still fill the heap, so this one gets a new process.
    return try(number...numbers.end) if failure.include?("NoMemoryError") && number > numbers.begin

    text = input(number)
    Isolation.report("input #{number} of seed #{@seed}, #{text.b[0, 300].inspect} in #{text.encoding}: #{failure}")
    try(number + 1...numbers.end)
  end

  private

  def attempt(number)
    Isolation.step(number)
    text = input(number)
    tolerating { consume(text) }
  rescue NoMemoryError
    raise unless vast?(text)
  end

  def tolerating
    yield
  rescue StandardError
    nil
  end

  # Whether the input may rightly ask for more memory than there is.
  def vast?(_text) = false

  # An input, and the choices that `consume` then makes, follow from the seed and the number alone.
  def input(number)
    @random = Random.new(@seed << 32 | number)
    text = generate.b
    (1 + below(4)).times { mutate(text) } if one_in(2)
    text.force_encoding(one_in(8) ? pick(ENCODINGS) : "UTF-8")
  end

  def mutate(text)
    at = below(text.size + 1)
    span = 1 + below(8)
    case below(7)
    when 0 then text[at, 1] = below(256).chr
    when 1 then text[at, 1] = pick([0, 1, 4, 6, 0x7F, 0x80, 0xE3, 0xFA, 0xFC, 0xFF]).chr
    when 2 then text[at, span] = ""
    when 3 then text[at..] = ""
    when 4 then text[at, 0] = text[below(text.size + 1), span]
    when 5 then text[at, 0] = text[at, span] * pick([1, 2, 40])
    else text[at, below(2) * span] = generate.b.then { it[below(it.size + 1), 12] }
    end
  end

  def below(bound) = @random.rand(bound)
  def one_in(count) = below(count) == 0
  def pick(choices) = choices[below(choices.size)]
  def maybe(odds = 2) = one_in(odds) ? yield : ""
  def several(most, &) = Array.new(below(most + 1), &)
  def number = pick(one_in(60) ? VAST_NUMBERS : NUMBERS)
  def bytes(most) = @random.bytes(below(most + 1))

  def value
    case below(4)
    when 0 then pick([0, 1, -1, 65, 255, -129, 0xD800, 0x110000, -2**31, 2**62, -2**63, 2**64, -3**99])
    when 1 then pick([0.0, -0.0, 0.5, -2.675, 9.9999, 1e23, 5e-324, Float::MAX, Float::NAN, -Float::INFINITY, 1r / 3, -10r**30])
    when 2 then pick(["", "a", "é€😀", "\xE2\x82", "0x1f", "1e5", "a b\n=" * 30, "a".encode("UTF-16LE"), bytes(9)])
    else pick([nil, true, :a, :é, [1], 3, 12])
    end
  end
end
