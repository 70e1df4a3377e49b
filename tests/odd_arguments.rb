# Calls every core method with odd receivers, arguments and blocks. Each call must return or raise. With a vast number
# or range, or if its job is to wait, it may instead run on, provided that a signal can stop it.
#
#   truby tests/odd_arguments.rb [calls for each method] [seed] [pattern for the methods' names]
require_relative "support/isolation"
$VERBOSE = nil
require_relative "odd_arguments/methods"
require_relative "odd_arguments/pool"
require_relative "odd_arguments/scratch"

CALLS = Integer(ARGV.fetch(0, 1000))
SEED = Integer(ARGV.fetch(1, 1))
PATTERN = Regexp.new(ARGV.fetch(2, ""))

# One call, as the sources of its parts.
Call = Struct.new(:target, :receiver, :arguments, :keyword, :answer, :meddling) do
  def vast? = Pool::VAST.include?(receiver) || Pool::VAST.intersect?(arguments)

  def to_s
    *leading, last = arguments
    list = [*leading, keyword ? "#{keyword}: #{last}" : last].join(", ")
    "(#{receiver}).#{target.name}(#{list})#{" { #{answer} }" if answer}, meddling by #{meddling}"
  end

  def perform
    Pool.target = nil
    Pool.meddling = Pool::MEDDLINGS[meddling]
    object = Pool.maker(receiver).call
    Pool.target = object unless Module === object && object.name
    values = arguments.map { Pool.maker(it).call }
    keywords = keyword ? { keyword => values.pop } : {}
    catch { |enough| use(target.bind_call(object, *values, **keywords, &block(enough))) }
    use(object)
  ensure
    @over = true
    GC.stress = false
  end

  # Does nothing once the call is over, as a hook or a thread may keep it.
  def block(enough)
    turns = 0
    answer && proc { @over || ((turns += 1) > 20 ? throw(enough) : Pool.meddle && Pool.maker(answer).call) }
  end

  # A broken object may show only when it is next used.
  def use(object)
    case object
    when Enumerator then object.size
    when String then object.size < 1000 && object.reverse
    when Array, Hash then object.size < 1000 && object.inspect
    when Numeric then nil
    when TracePoint then object.disable || object.inspect
    else object.inspect
    end
  end
end

# The calls of one method. They follow from the seed alone, so the parent can name the one that killed a child.
class Calls
  # Few calls get past the checks of several arguments, unless most of those are ordinary.
  ORDINARY = ["0", "1", "2", "-1", '+"a"', "nil", ":a"].freeze
  PLACES = ["file", '+"a"', '"A".freeze', '+"r+"'].freeze
  MEDDLERS = Pool::ARGUMENTS.grep(/meddler/).freeze

  def self.samples = @samples ||= Pool::RECEIVERS.to_h { [it, Pool.maker(it).call] }

  def self.receivers(listed, owner)
    return [Methods.label(listed)] if Methods::OBJECTS.key?(listed)
    return [listed.name, *("Class.new(#{listed})" if listed.is_a?(Class) && listed != Class)] if owner.singleton_class?

    sources = samples.select { |_, sample| listed === sample }.keys + allocated(listed)
    sources.empty? && !listed.is_a?(Class) ? ["Object.new"] : sources
  end

  def self.allocated(listed)
    listed.allocate
    listed == BasicObject ? [] : ["#{listed}.allocate", "#{listed}.allocate.freeze"]
  rescue NoMethodError, TypeError
    []
  end

  def initialize(listed, target)
    @target = target
    @uses_files = Methods.uses_files?(listed, target)
    @calls = Methods.stateful?(listed) ? CALLS.ceildiv(4) : CALLS
    @receivers = Calls.receivers(listed, target.owner)
    raise "the pool has no receiver for #{target.inspect}" if @receivers.empty?

    @random = Random.new(SEED << 32 | target.name.name.sum)
    kinds = target.parameters.map(&:first)
    least = kinds.count(:req)
    @counts = least..(least + kinds.count(:opt) + (kinds.include?(:rest) ? 3 : 0))
    @keywords = target.parameters.filter_map { |kind, name| name if %i[key keyreq].include?(kind) }
    @keywords = Pool::KEYWORDS if @keywords.empty? && (@counts.size > 1 || kinds.include?(:keyrest))
  end

  def to_a = Array.new(@counts.max == 0 && @keywords.empty? ? [@calls, @receivers.size * 12].min : @calls) { draw }

  private

  def pick(choices) = choices[@random.rand(choices.size)]
  def one_in(count) = @random.rand(count) == 0

  def argument(count)
    return pick(PLACES) if @uses_files && one_in(3)
    return pick(MEDDLERS) if one_in(5)

    pick(@random.rand(count * 2) < 3 ? Pool::ARGUMENTS : ORDINARY)
  end

  def draw
    keyword = pick(@keywords) if !@keywords.empty? && one_in(4)
    count = @random.rand(@counts) + (keyword ? 1 : 0)
    arguments = Array.new(count) { argument(count) }
    Call.new(@target, pick(@receivers), arguments, keyword, (pick(Pool::ANSWERS) if one_in(2)), pick(Pool::MEDDLINGS.keys))
  end
end

# Makes the calls of some methods of one class in a child process. After a finding, a new child goes on with the next method.
class Trial
  class Stopped < Exception; end # rubocop:disable Lint/InheritException

  STOPS_FOR_A_METHOD = 2
  WAITS_FOR_A_METHOD = 20

  def initialize(listed, targets)
    @listed = listed
    @targets = targets
  end

  def run(first = 0)
    Scratch.reset
    step, failure = Isolation.run(2, nudge: :USR1) do
      Scratch.confine
      (first...@targets.size).each { perform(it) }
    end
    return unless failure

    index, number = step.divmod(CALLS)
    Isolation.report("#{Methods.label(@listed)}: #{calls(index)[number]}: #{failure}")
    run(index + 1)
  end

  private

  def calls(index) = Calls.new(@listed, @targets[index]).to_a

  def perform(index)
    trap(:USR1) { check_time }
    @stops = 0
    @waits = Methods.waits?(@listed, @targets[index])
    calls(index).each_with_index do |call, number|
      Isolation.step(index * CALLS + number)
      next if @waits ? @stops == WAITS_FOR_A_METHOD : @stops == STOPS_FOR_A_METHOD && call.vast?

      attempt(call)
      Pool.close_all
      Scratch.reset if Methods.uses_files?(@listed, call.target)
    end
  end

  def attempt(call)
    @since = nil
    @running = call
    call.perform
    @running = nil
  rescue Stopped
    raise unless @waits || call.vast?

    @stops += 1
  rescue Exception # rubocop:disable Lint/RescueException
    @running = nil
  end

  def check_time
    @since ||= Isolation.processor_time
    return unless @running && (@waits || Isolation.processor_time - @since > (@running.vast? ? 0.002 : 1))

    @running = nil
    raise Stopped, "it does not end"
  end
end

trap(:USR1) { nil }
Scratch.enter do
  Scratch.check(Pool::ARGUMENTS + Pool::RECEIVERS + Pool::ANSWERS + Calls::ORDINARY + Calls::PLACES)
  Calls.samples
  Pool.close_all
  Methods.by_module.each do |listed, targets|
    chosen = targets.select { PATTERN.match?("#{Methods.label(listed)}##{it.name}") }
    # What one method does to its process must not reach the calls of the next.
    chosen.each_slice(Methods.stateful?(listed) ? 1 : targets.size + 1) { Trial.new(listed, it).run }
  end
end
