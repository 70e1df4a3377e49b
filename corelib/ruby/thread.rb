# Thread: its life from start to end. `@task` is the scheduler's record, which is in Rust.
class Thread
  class << self
    def new(...)
      thread = __new_instance
      thread.__send__(:initialize, ...)
      raise ThreadError, "uninitialized thread - check '#{self}#initialize'" unless thread.__started?

      thread
    end

    def start(*arguments, **keywords, &block)
      Primitive.required_block(block)
      __new_instance.__start(*arguments, **keywords, &block)
    end
    alias fork start

    def allocate = Primitive.no_allocator(self)
    def exit = current.__kill
    def kill(thread) = thread.__kill

    def stop
      raise ThreadError, "stopping only thread\n\tnote: use sleep to stop forever" if list.size == 1

      Primitive.sleep_thread(true)
      nil
    end

    def abort_on_exception = Thread.__abort_on_exception
    def report_on_exception = Thread.__report_on_exception
    def ignore_deadlock = Primitive.ignore_deadlock?

    def abort_on_exception=(value)
      Thread.__set_defaults(value ? true : false, Thread.__report_on_exception)
    end

    def report_on_exception=(value)
      Thread.__set_defaults(Thread.__abort_on_exception, value ? true : false)
    end

    def ignore_deadlock=(value)
      Primitive.ignore_deadlock(value)
    end

    def handle_interrupt(timings, &block)
      raise ArgumentError, "block is needed." unless block

      mask = Primitive.to_hash(timings).flat_map do |type, timing|
        raise ArgumentError, "unknown mask signature" unless %i[immediate on_blocking never].include?(timing)

        [type, timing]
      end
      Primitive.mask_interrupts(mask, &block)
    end

    def pending_interrupt?(...) = current.pending_interrupt?(...)

    def each_caller_location(*range, **nil, &block)
      raise LocalJumpError, "no block given" unless block

      Kernel.caller_locations(*range)&.each(&block)
      nil
    end

    def __abort_on_exception = @abort_on_exception
    def __report_on_exception = @report_on_exception

    def __set_defaults(abort_on_exception, report_on_exception)
      @abort_on_exception = abort_on_exception
      @report_on_exception = report_on_exception
    end
  end

  def initialize(*arguments, **keywords, &block)
    Kernel.raise ThreadError, "must be called with a block" unless block
    Kernel.raise ThreadError, "already initialized thread" if @task

    __start(*arguments, **keywords, &block)
  end

  def join(limit = nil)
    limit = Primitive.to_timeout(limit) unless limit.nil?
    Kernel.raise ThreadError, "Target thread must not be current thread" if Primitive.same?(self, Thread.current)
    Kernel.raise ThreadError, "Target thread must not be main thread" if Primitive.same?(self, Thread.main)
    return unless Primitive.join_thread(@task, limit)

    @error ? Primitive.raise_exception(@error) : self
  end
  alias __join join

  def value
    __join
    @value
  end

  def raise(...)
    __raise(Primitive.exception_to_send(...)) unless __state == :dead
    nil
  end

  def kill
    Kernel.exit if Primitive.same?(self, Thread.main)
    Primitive.kill_thread(@task)
    self
  end
  alias terminate kill
  alias exit kill
  alias __kill kill

  def wakeup
    Kernel.raise ThreadError, "killed thread" if __state == :dead
    Primitive.wake_thread(@task)
    self
  end

  def run
    wakeup
    Thread.pass
    self
  end

  def alive? = __state != :dead
  def stop? = __state != :run && __state != :aborting

  def status
    case (state = __state)
    when :dead then @error ? nil : false
    when :sleep_forever then +"sleep"
    else state.to_s
    end
  end

  def pending_interrupt?(type = (absent = true))
    pending = Primitive.pending_interrupts(@task)
    return !pending.empty? if absent || pending.empty?

    Kernel.raise TypeError, "class or module required for rescue clause" unless Module === type
    pending.any?(type)
  end

  def backtrace(start = 0, length = nil) = __fiber.backtrace(start, length)
  def backtrace_locations(start = 0, length = nil) = __fiber.backtrace_locations(start, length)

  def to_s = Primitive.describe_coroutine(self, @name, Primitive.thread_root_fiber(@task).__block, __state)
  alias inspect to_s

  def __started? = !@task.nil?
  def __state = Primitive.thread_state(@task)
  def __fiber = Primitive.thread_fiber(@task)

  def __start(*arguments, **keywords, &block)
    parent = Thread.current
    Kernel.raise ThreadError, "can't start a new thread (frozen thread group)" if parent.group.frozen?
    __set_up(parent.group, parent.priority)
    Primitive.start_thread(self, Fiber.current.__storage&.dup, block, *arguments, **keywords)
    self
  end

  def __set_up(group, priority)
    @group = group
    @priority = priority
    @report_on_exception = Thread.__report_on_exception
  end

  def __become_main
    __set_up(ThreadGroup::Default, 0)
    @task = Primitive.adopt_main_thread(self)
  end

  # The last thing that a thread does. Only after a fork can this be the main thread.
  def __finish(value, error)
    error ||= Primitive.failure_of { Fiber.__close_scheduler }
    Primitive.sys_exit(Primitive.run_program { Kernel.raise error if error }) if Primitive.same?(self, Thread.main)
    Primitive.cache_field(self, :__value, value)
    return unless error

    Primitive.cache_field(self, :__error, error)
    unless SystemExit === error
      __report(error) if @report_on_exception
      return unless @abort_on_exception || Thread.__abort_on_exception || $DEBUG
    end
    Thread.main.__raise(error)
  end

  def __raise(error) = Primitive.raise_in_thread(@task, error)

  def __report(error)
    heading = "#{self} terminated with exception (report_on_exception is true):\n"
    text = Primitive::Report.new(Exception.to_tty?).innermost_first(error)
    Primitive.failure_of { $stderr.write("#{heading}#{text}#{"\n" unless text.end_with?("\n")}") }
  end

  def __report_deadlock
    threads = Thread.list.map { |thread| "* #{thread.inspect}\n   #{thread.backtrace.join("\n   ")}\n" }
    Kernel.raise Primitive.fatal_class, "No live threads left. Deadlock?\n#{threads.size} threads\n#{threads.join}"
  end

  __set_defaults(false, true)
  __new_instance.__become_main
end

# Ends every other thread, as the process does when its main thread is done.
def Primitive.finish_threads
  Fiber.__close_scheduler
  until (others = Thread.list - [Thread.current]).empty?
    others.each { |thread| Primitive.failure_of { thread.__kill } }
    others.each { |thread| Primitive.failure_of { thread.__join(1) } }
  end
end
