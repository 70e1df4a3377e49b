# The place that `Enumerator#next` has reached: a Fiber stopped inside `each`.
class Primitive::Cursor
  def initialize(enumerator)
    @enumerator = enumerator
    @fiber = nil
    @ahead = nil
    @feed = nil
    @ending = nil
  end

  # The values of the next `yield`.
  def peek = @ahead ||= fetch

  def advance
    values = @ahead || fetch
    @ahead = nil
    values
  end

  def feed(value)
    raise TypeError, "feed value already set" if @feed

    @feed = [value]
  end

  private

  def fetch
    unless @ending
      @fiber = start unless @fiber&.alive?
      values = @fiber.resume
      return values unless @ending
    end
    stop = StopIteration.new("iteration reached an end")
    stop.__result = @ending[0]
    raise stop
  end

  def start
    Fiber.new do
      result = @enumerator.each do |*values|
        Fiber.yield(values)
        fed = @feed
        @feed = nil
        fed && fed[0]
      end
      @ending = [result]
    end
  end
end
