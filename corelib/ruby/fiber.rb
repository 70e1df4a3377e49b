# Fiber: its storage and its scheduler. Switching is in Rust.
class Fiber
  class << self
    def blocking? = current.__blocking? ? 1 : false

    def blocking
      fiber = current
      before = fiber.__blocking?
      fiber.__blocking = true
      yield fiber
    ensure
      fiber.__blocking = before
    end

    def [](key)
      key = Primitive.to_sym(key)
      current.__storage&.[](key)
    end

    def []=(key, value)
      key = Primitive.to_sym(key)
      value.nil? ? current.__storage&.delete(key) : (current.__storage ||= {})[key] = value
    end

    def set_scheduler(scheduler)
      missing = scheduler && %i[block unblock io_wait kernel_sleep].find { |name| !scheduler.respond_to?(name) }
      raise ArgumentError, "Scheduler must implement ##{missing}" if missing

      __close_scheduler
      Primitive.set_fiber_scheduler(scheduler)
      scheduler
    end

    def schedule(...) = (scheduler || raise("No scheduler is available!")).fiber(...)

    def __close_scheduler
      closing = scheduler
      return unless closing

      name = %i[scheduler_close close].find { |candidate| closing.respond_to?(candidate) }
      closing.__send__(name) if name
    ensure
      Primitive.set_fiber_scheduler(nil)
    end
  end

  def initialize(blocking: false, storage: true, &block)
    Primitive.required_block(block)
    storage = Primitive.same?(storage, true) ? Fiber.current.__storage&.dup : __checked_storage(storage)
    __set_up(block, blocking, storage)
  end

  def raise(...) = __raise(Primitive.exception_to_send(...))

  def storage
    __check_storage_access
    __storage&.dup || {}
  end

  def storage=(storage)
    Primitive.warn("Fiber#storage= is experimental and may be removed in the future!", :experimental)
    __check_storage_access
    self.__storage = __checked_storage(storage)
  end

  def backtrace(start = 0, length = nil)
    entries = __backtrace
    entries && Primitive.slice_backtrace(start, length) { Primitive.backtrace_lines(entries) }
  end

  def backtrace_locations(start = 0, length = nil)
    entries = __backtrace
    entries && Primitive.slice_backtrace(start, length) { Primitive.backtrace_locations(entries) }
  end

  def to_s = Primitive.describe_coroutine(self, nil, __block, "(#{__status})")
  alias inspect to_s

  def __checked_storage(storage)
    return if storage.nil?

    Kernel.raise TypeError, "storage must be a hash" unless Hash === storage
    Kernel.raise FrozenError, "storage must not be frozen" if storage.frozen?

    storage.each_key { |key| Primitive.check_type(key, Symbol) }
    storage.dup
  end

  def __check_storage_access
    return if Primitive.same?(self, Fiber.current)

    Kernel.raise ArgumentError, "Fiber storage can only be accessed from the Fiber it belongs to"
  end
end

# The `inspect` of a Fiber or a Thread.
def Primitive.describe_coroutine(object, name, block, status)
  place = block&.source_location
  text = Kernel.instance_method(:to_s).bind_call(object).chop
  text = "#{text}#{"@#{name}" if name}#{" #{place[0]}:#{place[1]}" if place} #{status}>"
  text.ascii_only? ? text.b : text
end

# What `Fiber#raise` and `Thread#raise` make of their arguments.
def Primitive.exception_to_send(*arguments, **keywords)
  arguments = [RuntimeError, ""] if arguments.empty? && keywords.empty?
  Primitive.make_exception(*arguments, **keywords)
end
