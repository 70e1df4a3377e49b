# Sleeping, and the lengths of time that any wait takes.

# How long `Thread#join` or a queue may wait.
def Primitive.to_timeout(time)
  raise TypeError, "no implicit conversion to float from string" if String === time
  raise TypeError, "no implicit conversion to float from #{time}" if TrueClass === time || FalseClass === time

  Primitive.to_float(time)
end

# A length of time in seconds, as an Integer or a Float.
def Primitive.to_interval(time)
  unless Integer === time || Float === time
    unless Primitive.responds?(time, :divmod)
      raise TypeError, "can't convert #{Primitive.class_of(time)} into time interval"
    end

    whole, fraction = time.divmod(1)
    time = whole + (Primitive.to_long(fraction * 1_000_000_000) / 1e9)
  end
  raise ArgumentError, "time interval must not be negative" if time < 0
  raise RangeError, "#{time.nan? ? 'NaN' : 'Inf'} out of Time range" unless time.finite?
  raise RangeError, "#{format("%f", time)} out of Time range" if Float === time && time >= 2**63

  Integer === time ? Primitive.to_long(time) : time
end

# Runs the block, and gives the seconds that it took, rounded.
def Primitive.whole_seconds_of
  started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  yield
  (Process.clock_gettime(Process::CLOCK_MONOTONIC) - started).round
end

module Kernel
  module_function

  def sleep(duration = (absent = true))
    Primitive.whole_seconds_of do
      if (scheduler = Fiber.current_scheduler)
        absent ? scheduler.kernel_sleep : scheduler.kernel_sleep(duration)
      else
        Primitive.sleep_thread(false, absent || duration.nil? ? nil : Primitive.to_interval(duration))
      end
    end
  end
end
