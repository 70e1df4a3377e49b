# Times a hot kernel before and after each dynamic feature is used once, from inside the running kernel.
#
#   truby bench/recovery.rb

class Particle
  DRAG = 0.99

  attr_reader :position

  def initialize(speed)
    @position = 0.0
    @speed = speed
  end

  def push(step) = step * 0.5

  def advance(step)
    @speed = @speed * DRAG + push(step)
    @position += @speed
  end
end

module Extra
  def push(step) = super(step.abs)
end

$scale = 3
$pending = []
PARTICLES = Array.new(200) { Particle.new(it.to_f) }

# Uses the feature that is waiting, if one is. It can reach the kernel's variables, and choose a weight.
def run_pending(&scope) = $pending.pop&.call(scope) == :overflow ? (1 << 62) - 1 : 1

def kernel
  total = 0
  500.times do |round|
    PARTICLES.each_with_index do |particle, index|
      particle.advance(index % $scale + 1)
      total += index * 7 + round & 0xff
    end
    weight = run_pending { total }
    total += total * weight & 1
  end
  total
end

def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

# The best of the runs that fit in half a second.
def settled_time
  deadline = now + 0.5
  times = []
  until (start = now) > deadline
    kernel
    times << now - start
  end
  times.min
end

FEATURES = {
  "def" => proc { Particle.class_eval { def push(step) = step * 0.5 } },
  "define_method" => proc { Particle.define_method(:push) { |step| step * 0.5 } },
  "alias" => proc { Particle.class_eval { alias_method :old_push, :push; alias_method :push, :old_push } },
  "prepend" => proc { Particle.prepend(Extra) },
  "singleton class" => proc { def (Particle.new(1.0)).push(_) = 0 },
  "core operator" => proc { Integer.class_eval { alias_method :plus, :+; alias_method :+, :plus } },
  "constant" => proc { Particle.const_set(:DRAG, 0.98) },
  "global" => proc { trace_var(:$scale) { nil }; $scale = 3; untrace_var(:$scale) },
  "binding" => proc { |scope| scope.binding.eval("total += 1") },
  "ObjectSpace" => proc { ObjectSpace.each_object(Particle).count },
  "TracePoint" => proc { TracePoint.new(:line, :call) { nil }.enable { PARTICLES[0].advance(1) } },
  "set_trace_func" => proc { set_trace_func(proc {}); PARTICLES[0].advance(1); set_trace_func(nil) },
  "Thread#raise" => proc { interrupt { |thread| thread.raise("stop") } },
  "Thread#kill" => proc { interrupt(&:kill) },
  "signal" => proc { trap("USR1") { nil }; Process.kill("USR1", Process.pid) },
  "backtrace" => proc { caller },
  "stack overflow" => proc { overflow_stack },
  "overflow" => proc { :overflow }
}.freeze

def interrupt
  thread = Thread.new do
    loop { kernel }
  rescue RuntimeError
    nil
  end
  sleep 0.02
  yield thread
  thread.join
end

def overflow_stack
  descend = ->(depth) { descend.call(depth + 1) + 1 }
  descend.call(0)
rescue SystemStackError
  nil
end

$VERBOSE = nil
$stdout.sync = true
puts format("%-16s %10s %10s %7s", "feature", "before ms", "after ms", "ratio")
FEATURES.each do |name, feature|
  # Each feature gets a process of its own, so that none pays for an earlier one.
  Process.wait(fork do
    # The call of a feature is not itself a surprise.
    $pending.concat([proc {}] * 20)
    before = settled_time
    $pending << feature
    after = settled_time
    puts format("%-16s %10.3f %10.3f %6.2fx", name, before * 1000, after * 1000, after / before)
  end)
end
