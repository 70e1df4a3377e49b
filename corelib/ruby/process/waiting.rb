# Waits for child processes, and tells how they ended.
module Process
  class Status
    class << self
      undef_method :new

      def wait(pid = -1, flags = 0)
        result = Primitive.wait_for_child(pid, flags)
        Integer === result ? __of(-1, 0) : result
      end

      def __of(pid, status) = __new_instance.__fill(pid, status)
    end

    def __fill(pid, status)
      @pid = pid
      @status = status
      self
    end

    def pid = @pid
    def to_i = @status
    def ==(other) = Primitive.same?(self, other) || @status == (Status === other ? other.to_i : other)
    def exited? = @status & 0x7f == 0
    def stopped? = @status & 0xff == 0x7f
    def signaled? = !exited? && @status & 0x7f != 0x7f
    def coredump? = signaled? && @status & 0x80 != 0
    def exitstatus = ((@status >> 8) & 0xff if exited?)
    def stopsig = ((@status >> 8) & 0xff if stopped?)
    def termsig = (@status & 0x7f if signaled?)
    def success? = (exitstatus == 0 if exited?)
    def inspect = "#<#{Primitive.class_of(self)}: #{self}>"

    def to_s
      return "pid #{@pid} exit #{exitstatus}" if exited?

      number = stopsig || termsig
      name = Signal.signame(number)
      signal = name ? "SIG#{name} (signal #{number})" : "signal #{number}"
      "pid #{@pid} #{'stopped ' if stopped?}#{signal}#{' (core dumped)' if coredump?}"
    end
  end

  class Waiter < Thread
    def pid = self[:pid]
  end

  module_function

  def wait(pid = -1, flags = 0)
    Process.__record(Primitive.check(Primitive.wait_for_child(pid, flags)))&.pid
  end

  def wait2(pid = -1, flags = 0) = (pid = Process.wait(pid, flags)) && [pid, Process.last_status]

  alias waitpid wait
  alias waitpid2 wait2
  module_function :waitpid, :waitpid2

  def waitall
    ended = []
    while Status === (status = Primitive.wait_for_child(-1, 0))
      ended << [Process.__record(status).pid, status]
    end
    ended
  end

  def detach(pid)
    pid = Primitive.to_c_int(pid)
    waiter = Waiter.start do
      status = Primitive.wait_for_child(pid, 0)
      Process.__record(Status === status ? status : Status.__of(pid, 0))
    end
    waiter[:pid] = pid
    waiter
  end
end

# A status, a negated `errno`, or nil if `WNOHANG` finds nothing.
def Primitive.wait_for_child(pid, flags)
  pid = Primitive.to_c_int(pid)
  flags = flags.nil? ? 0 : Primitive.to_c_int(flags)
  Primitive.poll_until do
    result = Primitive.sys_waitpid(pid, flags)
    next result if Integer === result
    next Process::Status.__of(*result) unless result[0] == 0
    return nil if flags & Process::WNOHANG != 0
  end
end
