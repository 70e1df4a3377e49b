# `set_trace_func`, in terms of TracePoint.
class << Primitive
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
end

module Kernel
  def set_trace_func(handler)
    Primitive.replace_trace_function(handler)
    handler
  end
  module_function :set_trace_func
end
