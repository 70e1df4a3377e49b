# Loaded into the Ruby under test. Appends one entry a result to the file that `compare.rb` names, at once, so that a
# crash loses only what had not run.
module Recorder
  FILE = File.open(ENV.delete("TRUBY_RECORD"), "wb").tap { |file| file.sync = true }
  COUNTS = Hash.new(0)

  class << self
    # A name may repeat, so each entry also has its rank among those of that name.
    def record(name, is_passed, text)
      name = without_addresses(name)
      FILE.write(Marshal.dump([[name, COUNTS[name] += 1], is_passed, text.b]))
    end

    def without_addresses(text) = text.b.gsub(/0x\h{16}/, "0x")

    # Records the block's output, or else its error: refusing a document in the same words is agreement too.
    def document(name)
      record(name, true, yield)
    rescue StandardError => error
      record(name, true, "#{error.class}: #{error.message}")
    end

    def minitest
      gem "minitest", "~> 5.0"
      require "minitest"
      ARGV.replace(%w[--seed 1 --no-plugins])
      Minitest::CompositeReporter.prepend(MinitestResults)
    end

    def rspec
      require "rspec/autorun"
      ARGV.replace(%w[--options /dev/null])
      RSpec::Core::Reporter.prepend(RSpecResults)
    end

    def test_unit
      require "test/unit"
      ARGV.clear
      Test::Unit::TestCase.prepend(TestUnitResults)
    end
  end

  module MinitestResults
    def record(result)
      Recorder.record("#{result.klass}##{result.name}", result.passed?, result.passed? ? "" : result.to_s)
      super
    end
  end

  module RSpecResults
    def example_finished(example)
      result = example.execution_result
      reason = result.exception&.full_message(highlight: false) || result.pending_message
      Recorder.record(example.id, result.status == :passed, reason.to_s)
      super
    end
  end

  module TestUnitResults
    def run(result, &)
      known = result.faults.size
      super
      faults = result.faults.drop(known)
      Recorder.record(name, faults.empty?, faults.map(&:long_display).join)
    end
  end
end
