# Yields, with ever longer pauses, until the block gives something. For waits that have no descriptor.
def Primitive.poll_until
  pause = 0.0002
  until (result = yield)
    Kernel.sleep(pause)
    pause *= 1.25 if pause < 0.02
  end
  result
end

class IO
  def __await(events)
    __wait(events, @timeout) or raise TimeoutError, "Blocking operation timed out!"
  end

  # The events that are ready, or nil after the timeout.
  def __wait(events, timeout)
    timeout = Primitive.to_interval(timeout) unless timeout.nil?
    fd = __fd
    scheduler = Fiber.current_scheduler
    return scheduler.io_wait(self, events, timeout) || nil if scheduler

    (@waiters ||= []) << Thread.current
    begin
      ready = Primitive.wait_io(fd, events, timeout)
    ensure
      @waiters.delete(Thread.current)
    end
    __fd
    ready unless ready == 0
  end

  def __interrupt_waiters
    @waiters.dup.each { |thread| thread.raise(IOError, "stream closed in another thread") unless thread == Thread.current }
  end

  def __buffered? = __fd && Primitive.stream_available(@stream) > 0

  def wait_readable(timeout = nil)
    __prepare_read
    __buffered? || (self if __wait(READABLE, timeout))
  end

  def wait_writable(timeout = nil)
    __writer.__prepare_write
    self if __writer.__wait(WRITABLE, timeout)
  end

  def wait_priority(timeout = nil)
    __prepare_read
    __buffered? || (self if __wait(PRIORITY, timeout))
  end

  def wait(*arguments)
    modes, timeouts = arguments.partition { |argument| Symbol === argument }
    if arguments.size == 2 && modes.empty?
      events = Primitive.to_c_int(arguments[0])
      raise ArgumentError, "Events must be positive integer!" if events <= 0

      return events & READABLE != 0 && __buffered? ? READABLE : __wait(events, arguments[1])
    end
    raise ArgumentError, "timeout given more than once" if timeouts.size > 1

    events = modes.empty? ? READABLE : modes.inject(0) { |all, mode| all | __events_of(mode) }
    (events & READABLE != 0 && __buffered?) || (self if __wait(events, timeouts[0]))
  end

  def __events_of(mode)
    case mode
    when :r, :read, :readable then READABLE
    when :w, :write, :writable then WRITABLE
    when :rw, :read_write, :readable_writable then READABLE | WRITABLE
    else raise ArgumentError, "unsupported mode: #{mode}"
    end
  end

  def self.select(reads, writes = nil, errors = nil, timeout = nil)
    timeout = nil if timeout == Float::INFINITY
    timeout = Primitive.to_interval(timeout) unless timeout.nil?
    lists = [reads, writes, errors].map { |list| list.nil? ? [] : Primitive.check_type(list, Array).to_a.dup }
    ios = lists.map { |list| list.map { |object| Primitive.to_io(object) } }
    ios[1].map!(&:__writer)
    ready = Primitive.wait_fds(*ios.map { |list| list.map(&:__fd) }, ios[0].any?(&:__buffered?) ? 0 : timeout) || [[], [], []]
    chosen = Array.new(3) do |kind|
      lists[kind].zip(ios[kind]).filter_map do |object, io|
        object if ready[kind].include?(io.__fd) || (kind == 0 && io.__buffered?)
      end
    end
    chosen unless chosen.all?(&:empty?)
  end
end

module Kernel
  module_function

  def select(reads, writes = nil, errors = nil, timeout = nil) = IO.select(reads, writes, errors, timeout)
end
