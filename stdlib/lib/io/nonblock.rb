# Reads and sets the `O_NONBLOCK` flag of an IO's descriptor.
class IO
  def nonblock? = fcntl(Primitive::F_GETFL) & NONBLOCK != 0

  def nonblock=(on)
    __check(Primitive.set_nonblocking(__fd, on))
  end

  def nonblock(on = true)
    raise ArgumentError, "called without block" unless block_given?

    before = nonblock?
    begin
      self.nonblock = on
      yield self
    ensure
      self.nonblock = before
    end
  end
end
