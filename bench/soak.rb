# Makes and drops code, classes, threads and fibers, and prints the memory in use as it goes.
#
#   truby bench/soak.rb [seconds] [kind ...]
#
# It fails if memory in the last quarter of the run has peaked a tenth above the second quarter's peak.

class Stepper
  def step(number) = number + 1
end

Ledger = Struct.new(:total)

def hot(subject) = (1..2000).sum { |number| subject.step(number) }

KINDS = {
  "eval" => lambda do |round|
    text = "total = 0; 1500.times { |i| total += i * #{round} }; \"r#{round}\" =~ /r#{round}|x/ && total"
    eval(text) == 1_124_250 * round && binding.eval("[#{round}, '#{round}', #{round}.5].size") == 3
  end,
  "classes" => lambda do |round|
    mixin = Module.new { define_method(:offset) { round } }
    subclass = Class.new(Stepper) { include mixin }
    subclass.class_eval("def step(number) = [super, offset].max", __FILE__, __LINE__)
    hot(subclass.new) >= 2_003_000 && Struct.new(:left, :right).new(1, round).right == round
  end,
  "singletons" => lambda do |round|
    subject = Stepper.new
    class << subject
      def step(number) = [number].map(&:succ).first
    end
    subject.instance_eval("def other = #{round}", __FILE__, __LINE__)
    hot(subject) == 2_003_000 && subject.other == round
  end,
  "redefinition" => lambda do |round|
    Ledger.class_eval("def step(number) = number + #{round}", __FILE__, __LINE__)
    Ledger.send(:remove_const, :ROUND) if Ledger.const_defined?(:ROUND)
    Ledger.const_set(:ROUND, round)
    total = hot(Ledger.new)
    Ledger.remove_method(:step)
    total == 2_001_000 + 2000 * Ledger::ROUND
  end,
  "threads" => lambda do |round|
    queue = Queue.new
    workers = Array.new(4) { Thread.new { hot(Stepper.new) + queue.pop } }
    4.times { queue << round }
    Thread.new { sleep }.kill.join
    workers.sum(&:value) == 4 * (2_003_000 + round)
  end,
  "fibers" => lambda do |round|
    abandoned = Fiber.new { eval("loop { Fiber.yield #{round} }") }
    numbers = Enumerator.new { |out| 3.times { |index| out << index + round } }
    abandoned.resume == round && numbers.next == round && Fiber.new { hot(Stepper.new) }.resume == 2_003_000
  end
}.freeze

def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
def resident_kilobytes = File.read("/proc/self/status")[/VmRSS:\s*(\d+)/, 1].to_i
def code_kilobytes = defined?(Truby) ? Truby.counters[:code_bytes] / 1024 : 0

SAMPLES = 20
seconds = Float(ARGV.shift || 600)
kinds = ARGV.empty? ? KINDS : KINDS.slice(*ARGV)
start = now
round = 0
puts "seconds    rounds  resident KB  code KB"
peaks = (1..SAMPLES).map do |sample|
  peak = [0, 0]
  while now < start + seconds * sample / SAMPLES
    round += 1
    kinds.each { |name, work| work.call(round) or abort "#{name} went wrong in round #{round}" }
    peak = peak.zip([resident_kilobytes, code_kilobytes]).map(&:max) if (round % 16).zero?
  end
  puts format("%7d %9d %12d %8d", now - start, round, *peak)
  peak.first
end
quarters = peaks.each_slice(SAMPLES / 4).map(&:max)
abort "memory grew from #{quarters[1]} KB to #{quarters[3]} KB" if quarters[3] > quarters[1] * 1.1
