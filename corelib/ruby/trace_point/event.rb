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
end

class Thread
  def __trace_event = @trace_event

  def __trace_event=(event)
    @trace_event = event
  end
end
