# Times the cases of a file in `sweep/`, those whose names contain one of the arguments if there are any.
#
# A case is an expression of `i`, which counts from 0 to 1023 and again, and of the inputs below. One that names an
# input which depends on `n` is timed at each size. It must leave its inputs as it found them. Each case is compiled
# into a class of its own, so that no profile is shared, and its results are stored, so that none is folded away.
module Sweep
  SIZES = { "small" => 6, "large" => 400 }.freeze
  BATCH = 16
  COLD_BATCHES = 20
  WARM_UP_SECONDS = 0.05
  SLICE_SECONDS = 0.005
  SLICES = 5

  INPUTS = {
    "n" => "n",
    "ints" => "Array.new(n) { |k| (k * 7919 + 13) % 1009 }",
    "others" => "Array.new(n) { |k| (k * 15_838 + 13) % 1009 }",
    "sorted" => "Array.new(n) { |k| k * 3 }",
    "floats" => "Array.new(n) { |k| (k * 7919 % 1009) / 8.0 }",
    "words" => "Array.new(n) { |k| (k * 7919 + 50_000).to_s(36) }",
    "pairs" => "Array.new(n) { |k| [k * 7919 % 1009, k] }",
    "table" => "Array.new(n) { |k| [k, k * 7919 % 1009] }.to_h",
    "index" => "Array.new(n) { |k| [(k * 7919 + 50_000).to_s(36), k] }.to_h",
    "set" => "Set.new(Array.new(n) { |k| k * 7919 % 1009 })",
    "list" => "List.new(Array.new(n) { |k| (k * 7919 + 13) % 1009 })",
    "text" => 'Array.new(n) { |k| (k * 7919 + 50_000).to_s(36) + (k % 5 == 4 ? "\n" : " ") }.join',
    "unicode" => 'Array.new(n) { |k| "é#{k}ü→ " }.join',
    "word" => "%w[alpha Beta gamma_ray delta42 EPSILON zeta eta theta][i & 7]",
    "symbol" => "%i[alpha beta gamma delta epsilon zeta eta theta][i & 7]",
    "mixed" => '[1, "two", :three, 4.0, nil, [6], { seven: 7 }, 8..9][i & 7]',
    "x" => "(i * 0.37 + 0.5)"
  }.freeze

  # An Enumerable that is none of the core's.
  class List
    include Enumerable

    def initialize(items) = @items = items
    def each(&block) = @items.each(&block)
  end

  class << self
    # `definitions` is class-body code for the cases to use. Each case gets a fresh copy.
    def cases(topic, table, definitions = "", sizes = SIZES)
      table.each do |name, code|
        names = INPUTS.keys & code.scan(/(?<![:\w]|[^.]\.)[a-z]+\b/)
        has_size = names.any? { |input| INPUTS[input].match?(/\bn\b/) }
        (has_size ? sizes : { nil => 0 }).each do |size, n|
          label = [topic, name, size].compact.join(" ")
          next unless ARGV.empty? || ARGV.any? { |text| label.include?(text) }

          report(label) { compile(code, names, definitions).new(n) }
        end
      end
    end

    private

    def report(label)
      subject = yield
      GC.start(full_mark: false)
      cold = time(subject, COLD_BATCHES)
      first = checksum(subject)
      hot = hot_time(subject, cold)
      raise "the results changed when hot" unless checksum(subject) == first

      puts [label, cold / BATCH, hot / BATCH, first].join("\t")
    rescue StandardError, ScriptError => e
      puts [label, "#{e.class}: #{e.message[/.*/]}"].join("\t")
    end

    # An input that depends on `i` is made ahead for each of its values.
    def compile(code, names, definitions)
      varying, fixed = names.partition { |name| INPUTS[name].match?(/\bi\b/) }
      subject = Class.new
      subject.class_eval(<<~RUBY, __FILE__, __LINE__ + 1)
        # frozen_string_literal: true
        #{definitions}
        attr_reader :results

        def initialize(n)
          @results = Array.new(#{BATCH})
          #{fixed.map { |name| "@#{name} = #{INPUTS[name]}" }.join(";")}
          #{varying.map { |name| "@#{name} = Array.new(1024) { |i| #{INPUTS[name]} }" }.join(";")}
        end

        def step(i)
          #{fixed.map { |name| "#{name} = @#{name}" }.join(";")}
          #{varying.map { |name| "#{name} = @#{name}[i]" }.join(";")}
          #{code}
        end

        def batch(number)
          k = 0
          while k < #{BATCH}
            @results[k] = step((number + k * 67) & 1023)
            k += 1
          end
        end

        def batches(count)
          batch(count) while (count -= 1) >= 0
        end
      RUBY
      subject
    end

    # Seconds for one batch, on a clock that counts a compiler's threads and no other process.
    def time(subject, count)
      start = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)
      subject.batches(count)
      (Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) - start) / count
    end

    def hot_time(subject, estimate)
      spent = 0.0
      while spent < WARM_UP_SECONDS
        count = (SLICE_SECONDS / estimate).ceil
        estimate = time(subject, count)
        spent += estimate * count
      end
      Array.new(SLICES) { time(subject, (SLICE_SECONDS / estimate).ceil) }.min
    end

    def checksum(subject)
      subject.batches(1)
      subject.results.inspect.b.unpack("N*").inject(0) { |sum, word| (sum * 31 + word) % 1_000_000_007 }
    end
  end
end
