# An exception's `@locations` is the stack as it was captured, or an Array of locations that a program gave.
# `@backtrace` exists only once it has been read or set.
class Exception
  class << self
    def exception(...) = new(...)

    def to_tty? = Primitive.same?($stderr, STDERR) && Primitive.sys_isatty(2)
  end

  def initialize(message = nil, *)
    @message = message
  end

  def exception(message = self)
    return self if Primitive.same?(message, self)

    copy = clone(freeze: false)
    copy.__message = message
    copy
  end

  def __message=(message)
    @message = message
  end

  def __message = @message

  def to_s
    return Primitive.class_of(self).to_s if @message.nil?

    String === @message ? @message : String.try_convert(@message) || Primitive.convert(@message, String, :to_s)
  end

  def message = Primitive.to_s(self)

  def cause = @cause

  def inspect
    text = Primitive.to_s(self)
    name = Primitive.class_of(self).to_s
    return name if text.empty?

    text.include?("\n") ? "#<#{name}:#{text.inspect}>" : "#<#{name}: #{text}>"
  end

  def backtrace
    return @backtrace if @locations.nil? || Primitive.has_field?(self, :__backtrace)

    Primitive.cache_field(self, :__backtrace, Primitive.backtrace_lines(@locations))
  end
  alias __backtrace backtrace

  def backtrace_locations
    return @locations if @locations.nil? || Array === @locations

    __backtrace
    Primitive.cache_field(self, :__locations, Primitive.backtrace_locations(@locations))
  end

  def set_backtrace(lines)
    lines = [lines] if String === lines
    return @backtrace = lines if lines.nil? || (Array === lines && lines.all?(String))
    unless Array === lines && lines.all?(Thread::Backtrace::Location)
      raise TypeError, "backtrace must be an Array of String or an Array of Thread::Backtrace::Location"
    end

    @locations = lines.dup
    @backtrace = lines.map(&:to_s)
    lines
  end

  def ==(other)
    return true if Primitive.same?(self, other)

    unless Primitive.same?(Primitive.class_of(self), Primitive.class_of(other))
      return false unless Primitive.responds?(other, :exception)

      other = other.exception
      return false unless Primitive.same?(Primitive.class_of(self), Primitive.class_of(other))
    end
    Primitive.equal(@message, other.__message) && Primitive.equal(__backtrace, other.__backtrace)
  end

  def detailed_message(highlight: (unset = true; false), **options)
    if Primitive.load_did_you_mean(self)
      options[:highlight] = highlight unless unset
      return DidYouMean::Correctable.instance_method(:detailed_message).bind_call(self, **options)
    end

    Primitive::Report.new(highlight.nil? ? false : highlight).describe(self, String.try_convert(message))
  end

  def full_message(highlight: nil, order: nil, **options)
    unless order.nil? || order == :top || order == :bottom
      raise ArgumentError, "expected :top or :bottom as order: #{order.inspect}"
    end

    report = Primitive::Report.new(highlight.nil? ? Exception.to_tty? : highlight, options)
    order == :bottom ? report.innermost_last(self) : report.innermost_first(self)
  end

  # What `$DEBUG` prints for each `raise`.
  def __report_raise
    path, _, line = Primitive.caller_source
    $stderr.write("Exception '#{Primitive.class_of(self)}' at #{path}:#{line} - #{self}\n")
  end
end

class Thread
  class Backtrace
    def self.limit = Primitive.backtrace_limit || -1

    class Location
      def inspect = to_s.inspect
    end
  end
end

def Primitive.backtrace_limit = @backtrace_limit

def Primitive.set_backtrace_limit(limit) = @backtrace_limit = limit

# The part of a backtrace that the arguments of `caller` select, or nil. The block is given how many entries are
# needed, or nil for all, and gives them.
def Primitive.slice_backtrace(start, length)
  return yield(nil)[start] if Range === start && length.nil?

  start = Primitive.to_long(start)
  raise ArgumentError, "negative level (#{start})" if start < 0
  return yield(nil)[start..] if length.nil?

  length = Primitive.to_long(length)
  raise ArgumentError, "negative size (#{length})" if length < 0

  yield(start + length)[start, length]
end
