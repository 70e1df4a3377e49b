# Kernel's methods that leave a block or look up the stack: `loop`, `catch`, `throw` and `caller`.
module Kernel
  module_function

  def loop
    return to_enum(:loop) { Float::INFINITY } unless block_given?

    begin
      yield while true
    rescue StopIteration => e
      e.result
    end
  end

  def catch(tag = Object.new, &) = Primitive.catch_tag(tag, &)

  def throw(tag, value = nil)
    Primitive.throw_tag(tag, value)
    Kernel.raise UncaughtThrowError.new(tag, value, "uncaught throw %p")
  end

  def caller(start = 1, length = nil)
    Primitive.slice_backtrace(start, length) { |count| Primitive.backtrace_lines(Primitive.capture_callers(count)) }
  end

  def caller_locations(start = 1, length = nil)
    Primitive.slice_backtrace(start, length) { |count| Primitive.backtrace_locations(Primitive.capture_callers(count)) }
  end
end
