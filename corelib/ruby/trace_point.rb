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

  def enable(target: nil, target_line: nil, target_thread: block_given? && !target ? Thread.current : nil, &)
    raise ArgumentError, "can't nest-enable a targeting TracePoint" if @enabled && (target || @target)

    __aim(target, target_line)
    @thread = target_thread
    block_given? ? __switch_while(true, &) : __switch(true)
  end

  def disable(&)
    return __switch(false) unless block_given?
    raise ArgumentError, "can't disable a targeting TracePoint in a block" if @target

    __switch_while(false, &)
  end

  def __switch_while(on)
    was_enabled = __switch(on)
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
