# The collector's switches and totals.
module GC
  def garbage_collect(full_mark: true, **) = Primitive.collect_garbage(full_mark)

  class << self
    def start(full_mark: true, **) = Primitive.collect_garbage(full_mark)
    def enable = Primitive.disable_collector(false)
    def disable = Primitive.disable_collector(true)
    def count = Primitive.collector_totals[0]
    def total_time = Primitive.collector_totals[2]
    def stress = @stress || false

    def stress=(mode)
      Primitive.stress_collector(@stress = mode)
    end

    # Timing a collection costs next to nothing, so it goes on either way.
    def measure_total_time = !@unmeasured

    def measure_total_time=(wanted)
      @unmeasured = !wanted
    end

    def stat(wanted = nil)
      count, full, nanoseconds, bytes = Primitive.collector_totals
      all = { count: count, time: nanoseconds / 1_000_000, minor_gc_count: count - full, major_gc_count: full,
              old_bytes: bytes }
      case wanted
      when nil then all
      when Hash then wanted.merge!(all)
      when Symbol then all.fetch(wanted) { raise ArgumentError, "unknown key: #{wanted}" }
      else raise TypeError, "non-hash or symbol given"
      end
    end

    # The collector has nothing to set.
    def config(settings = nil)
      Primitive.wrong_count(1, 0) unless settings.nil? || Hash === settings
      raise ArgumentError, 'Attempting to set read-only key "Implementation"' if settings&.key?(:implementation)

      { implementation: "truby" }
    end
  end

  # Totals the time of the collections that run while it is enabled.
  module Profiler
    class << self
      def enabled? = @start ? true : false
      def total_time = ((@earlier || 0) + (@start ? GC.total_time - @start : 0)) / 1e9
      def result = total_time.zero? ? +"" : "GC #{GC.count} invokes, #{total_time} seconds.\n"

      def enable
        @start ||= GC.total_time
        nil
      end

      def disable
        @earlier = (@earlier || 0) + GC.total_time - @start if @start
        @start = nil
      end

      def clear
        @start &&= GC.total_time
        @earlier = nil
      end

      def report(out = $stdout)
        out << result
        nil
      end
    end
  end
end
