# Groups of threads. A group keeps no list: each thread knows its own group.
class ThreadGroup
  def list = Thread.list.select { |thread| Primitive.same?(thread.group, self) }
  def enclosed? = @enclosed ? true : false

  def enclose
    @enclosed = true
    self
  end

  def add(thread)
    raise ThreadError, "can't move to the frozen thread group" if frozen?
    raise ThreadError, "can't move to the enclosed thread group" if @enclosed
    raise ThreadError, "can't move from the frozen thread group" if thread.group&.frozen?
    raise ThreadError, "can't move from the enclosed thread group" if thread.group&.enclosed?

    thread.__group = self
    self
  end

  Default = new
end
