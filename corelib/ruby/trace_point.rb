# Observes lines, calls and exceptions as the program runs.
class TracePoint
  Primitive::TRACE_POINTS = []

  class << self
    def new(*events, &block)
      __new_instance.__observe(events.map { |event| Primitive.convert(event, Symbol, :to_sym) }, block)
    end

    def trace(*events, &)
      new(*events, &).tap(&:enable)
    end

    def allow_reentry
      raise ArgumentError, "no block given" unless block_given?
      raise "no need to allow reentrance." unless (event = Primitive.trace_event_in_progress)

      begin
        Primitive.trace_event_in_progress = nil
        yield
      ensure
        Primitive.trace_event_in_progress = event
      end
    end
  end

  def enable(target: nil, target_line: nil, target_thread: block_given? && !target ? Thread.current : nil)
    raise ArgumentError, "can't nest-enable a targeting TracePoint" if @enabled && (target || @target)

    __aim(target, target_line)
    @thread = target_thread
    return __switch(true) unless block_given?

    was_enabled = __switch(true)
    begin
      yield
    ensure
      __switch(was_enabled)
    end
  end

  def disable
    return __switch(false) unless block_given?
    raise ArgumentError, "can't disable a targeting TracePoint in a block" if @target

    was_enabled = __switch(false)
    begin
      yield
    ensure
      __switch(was_enabled)
    end
  end

  def enabled? = @enabled
  def event = __event.name
  def self = __event.receiver
  def path = __event.path
  def lineno = __event.line
  def method_id = __event.method_id
  def callee_id = __event.callee_id
  def defined_class = __event.owner
  def binding = __event.core_call? ? nil : __event.binding
  def return_value = __value(:return, :b_return, :c_return)
  def raised_exception = __value(:raise, :rescue)
  def eval_script = __value(:script_compiled)

  def parameters
    __value(:call, :return, :c_call, :c_return, :b_call, :b_return)
    return Primitive.block_of(__event.env).parameters if event == :b_call || event == :b_return

    defined_class.instance_method(callee_id).parameters
  end

  def inspect
    return "#<TracePoint:#{@enabled ? "enabled" : "disabled"}>" unless Primitive.trace_event_in_progress

    case event
    when :call, :return, :c_call, :c_return then "#<TracePoint:#{event} '#{method_id}' #{path}:#{lineno}>"
    else "#<TracePoint:#{event} #{path}:#{lineno}>"
    end
  end

  def __observe(events, block)
    @events = events.flat_map { |event| __expand(event) }
    @block = block or raise ArgumentError, "must be called with a block"
    @enabled = false
    self
  end

  def __events = @events.empty? ? __every_event : @events

  def __notify(event)
    return unless @enabled && (@events.empty? || @events.include?(event.name))
    return if (@thread && !@thread.equal?(Thread.current)) || (@target_line && event.name == :line && @target_line != event.line)
    return if @target && (event.core_call? || !Primitive.runs_inside?(event.env, @target))

    @block.call(self)
  end

  private

  def __every_event = %i[line class end call return c_call c_return b_call b_return raise rescue script_compiled]

  def __expand(event)
    case event
    when :a_call then %i[call b_call c_call]
    when :a_return then %i[return b_return c_return]
    when *__every_event then [event]
    when :thread_begin, :thread_end, :fiber_switch
      raise NotImplementedError, "truby does not report the event #{event}"
    else raise ArgumentError, "unknown event: #{event}"
    end
  end

  def __aim(target, line)
    raise ArgumentError, "only target_line is specified" if line && !target
    raise ArgumentError, "target_line is specified, but line event is not specified" if line && !@events.include?(:line)

    @target = target && (Primitive.code_of_callable(target) or raise ArgumentError, "specified target is not supported")
    @target_line = line && Primitive.to_int(line)
    return unless @target

    first, last, is_block = Primitive.extent_of(@target)
    has_event = @events.empty? || @events.intersect?(is_block ? %i[line b_call b_return] : %i[line call return b_call b_return])
    raise ArgumentError, "can not enable any hooks" unless has_event && (!line || @target_line.between?(first, last))
  end

  def __switch(enabled)
    was_enabled = @enabled
    @enabled = enabled
    @target = @target_line = nil unless enabled
    Primitive::TRACE_POINTS.delete(self)
    Primitive::TRACE_POINTS.unshift(self) if enabled
    Primitive.set_tracing(Primitive::TRACE_POINTS.flat_map { |point| point.__events }.uniq)
    was_enabled
  end

  def __event = Primitive.trace_event_in_progress || raise("access from outside")

  def __value(*events)
    events.include?(event) ? __event.value : raise("not supported by this event")
  end
end

# One thing that happened, as the interpreter reports it.
class Primitive::TraceEvent
  def initialize(details)
    @name, @receiver, @method_id, @callee_id, @owner, @path, @line, @value, @env = details
  end

  def name = @name
  def receiver = @receiver
  def method_id = @method_id
  def callee_id = @callee_id
  def owner = @owner
  def path = @path
  def line = @line
  def value = @value
  def env = @env
  def core_call? = @name == :c_call || @name == :c_return
  def binding = Primitive.binding_at(@env, @line)
end

class << Primitive
  def trace_event_in_progress = Thread.current.__trace_event

  def trace_event_in_progress=(event)
    Thread.current.__trace_event = event
  end

  def trace_event(*details)
    return if trace_event_in_progress

    handled = Primitive.swap_current_exception(nil)
    begin
      event = self.trace_event_in_progress = Primitive::TraceEvent.new(details)
      Primitive::TRACE_POINTS.dup.each { |point| point.__notify(event) }
      Primitive.swap_current_exception(handled)
    ensure
      self.trace_event_in_progress = nil
    end
  end

  # Replaces `old` with a TracePoint that calls `handler` as `set_trace_func` does.
  def trace_function(old, handler, thread)
    raise TypeError, "trace_func needs to be Proc" unless handler.nil? || Proc === handler

    old&.disable
    return unless handler

    point = TracePoint.new(:line, :call, :return, :c_call, :c_return, :class, :end, :raise) do |trace|
      owner = trace.defined_class || false
      handler.call(trace.event.name.tr("_", "-"), trace.path, trace.lineno, trace.method_id, trace.binding, owner)
    end
    point.enable(target_thread: thread)
    point
  end

  def replace_trace_function(handler)
    @trace_function = trace_function(@trace_function, handler, nil)
  end
end

class Thread
  def set_trace_func(handler)
    @trace_functions&.each(&:disable)
    @trace_functions = []
    handler && add_trace_func(handler)
  end

  def add_trace_func(handler)
    (@trace_functions ||= []) << Primitive.trace_function(nil, handler, self)
    handler
  end

  def __trace_event = @trace_event

  def __trace_event=(event)
    @trace_event = event
  end
end

module Kernel
  def set_trace_func(handler)
    Primitive.replace_trace_function(handler)
    handler
  end
  module_function :set_trace_func
end
