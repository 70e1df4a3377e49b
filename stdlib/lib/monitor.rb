# A lock that its owner may take again.
class Monitor
  def initialize
    @mutex = Thread::Mutex.new
    @depth = 0
  end

  def enter
    @mutex.lock unless @mutex.owned?
    @depth += 1
    nil
  end
  alias mon_enter enter

  def try_enter
    return false unless @mutex.owned? || @mutex.try_lock

    @depth += 1
    true
  end
  alias try_mon_enter try_enter
  alias mon_try_enter try_enter

  def exit
    mon_check_owner
    @mutex.unlock if (@depth -= 1) == 0
    nil
  end
  alias mon_exit exit

  def synchronize
    enter
    begin
      yield
    ensure
      self.exit
    end
  end
  alias mon_synchronize synchronize

  def mon_locked? = @mutex.locked?
  def mon_owned? = @mutex.owned?
  def mon_check_owner = (raise ThreadError, "current fiber not owner" unless @mutex.owned?)
  def new_cond = MonitorMixin::ConditionVariable.new(self)

  def wait_for_cond(condition, timeout)
    depth = @depth
    @depth = 0
    condition.wait(@mutex, timeout) ? true : false
  ensure
    @depth = depth
  end
end

# Gives an object a monitor of its own.
module MonitorMixin
  class ConditionVariable
    def initialize(monitor)
      @monitor = monitor
      @condition = Thread::ConditionVariable.new
    end

    def wait(timeout = nil) = @monitor.mon_check_owner || @monitor.wait_for_cond(@condition, timeout)
    def wait_while = (wait while yield)
    def wait_until = (wait until yield)
    def signal = @monitor.mon_check_owner || @condition.signal
    def broadcast = @monitor.mon_check_owner || @condition.broadcast
  end

  def self.extend_object(object)
    super
    object.__send__(:mon_initialize)
  end

  def initialize(...)
    super
    mon_initialize
  end

  def mon_enter = @monitor.enter
  def mon_exit = @monitor.exit
  def mon_try_enter = @monitor.try_enter
  alias try_mon_enter mon_try_enter
  def mon_locked? = @monitor.mon_locked?
  def mon_owned? = @monitor.mon_owned?
  def mon_synchronize(&) = @monitor.synchronize(&)
  alias synchronize mon_synchronize
  def new_cond = @monitor.new_cond

  private

  def mon_check_owner = @monitor.mon_check_owner

  # A copy of an object may take a new monitor. The original may not.
  def mon_initialize
    raise ThreadError, "already initialized" if Primitive.same?(@monitored, self)

    @monitored = self
    @monitor = Monitor.new
  end
end
