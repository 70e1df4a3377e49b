# The running process: its ids, limits and clocks, and how it forks, signals and ends.
module Process
  Primitive.define_process_constants(self)

  Tms = Struct.new(:utime, :stime, :cutime, :cstime)

  class << self
    def exit(status = true) = Kernel.exit(status)
    def exit!(status = false) = Kernel.exit!(status)
    def abort(*) = Kernel.abort(*)

    def _fork
      Primitive.flush_standard_streams
      pid = Primitive.check(Primitive.sys_fork, "fork(2)")
      Primitive.reseed(Primitive::RANDOM_SOURCE, nil) if pid == 0
      Primitive.after_fork if pid == 0
      pid
    end

    def fork(&)
      pid = Primitive.to_c_int(Process._fork)
      return pid unless pid == 0

      Primitive.sys_exit(Primitive.run_program(&)) if block_given?
    end

    def last_status = Thread.current.__last_status

    def __record(status) = Thread.current.__last_status = status
  end

  module_function

  def pid = Primitive.sys_getpid
  def ppid = Primitive.sys_getppid
  def getpgrp = Primitive.check(Primitive.sys_getpgid(0))
  def setpgrp = Primitive.check(Primitive.sys_setpgid(0, 0))
  def getpgid(pid) = Primitive.check(Primitive.sys_getpgid(Primitive.to_c_int(pid)))
  def setpgid(pid, group) = Primitive.check(Primitive.sys_setpgid(Primitive.to_c_int(pid), Primitive.to_c_int(group)))
  def getsid(pid = nil) = Primitive.check(Primitive.sys_getsid(Primitive.to_c_int(pid || 0)))
  def setsid = Primitive.check(Primitive.sys_setsid)

  def getpriority(kind, id)
    20 - Primitive.check(Primitive.sys_getpriority(Primitive.to_c_int(kind), Primitive.to_c_int(id)), "getpriority")
  end

  def setpriority(kind, id, priority)
    Primitive.check(Primitive.sys_setpriority(*[kind, id, priority].map { |value| Primitive.to_c_int(value) }), "setpriority")
  end

  def getrlimit(resource) = Primitive.check(Primitive.sys_getrlimit(Primitive.to_resource(resource)), "getrlimit")

  def setrlimit(resource, soft, hard = soft)
    limits = [soft, hard].map { |limit| Primitive.named_number(limit, "RLIM_", "value") }
    Primitive.check(Primitive.sys_setrlimit(Primitive.to_resource(resource), *limits), "setrlimit")
    nil
  end

  def kill(signal, *pids)
    Primitive.wrong_count(1, "2+") if pids.empty?
    number = Primitive.to_signal(signal)
    pids.each do |pid|
      pid = Primitive.to_c_int(pid)
      Primitive.check(Primitive.sys_kill(number < 0 ? -pid : pid, number.abs))
    end
    Thread.pass
    pids.size
  end

  def daemon(keep_directory = nil, keep_streams = nil)
    Primitive.to_flag(keep_directory || false, :nochdir)
    Primitive.to_flag(keep_streams || false, :noclose)
    2.times do |round|
      Primitive.flush_standard_streams
      Primitive.sys_exit(0) unless Primitive.check(Primitive.sys_fork, "daemon") == 0
      Primitive.after_fork
      Primitive.sys_setsid if round == 0
    end
    Primitive.sys_chdir("/") unless keep_directory
    File.open(File::NULL, File::RDWR) { |null| 3.times { |fd| Primitive.sys_dup2(null.fileno, fd) } } unless keep_streams
    0
  end

  def argv0 = Primitive.original_program_name

  def setproctitle(title)
    Primitive.set_process_title(title = Primitive.to_str(title))
    title
  end

  def warmup
    GC.start
    true
  end

  def clock_gettime(clock, unit = :float_second)
    clock = Primitive.to_clock(clock) unless Integer === clock
    Primitive.in_unit(Primitive.check(Primitive.sys_clock_gettime(clock), "clock_gettime"), unit)
  end

  def clock_getres(clock, unit = :float_second)
    nanoseconds = case clock
                  when :TIME_BASED_CLOCK_REALTIME then 1_000_000_000
                  when :GETTIMEOFDAY_BASED_CLOCK_REALTIME, :GETRUSAGE_BASED_CLOCK_PROCESS_CPUTIME_ID then 1000
                  else Primitive.check(Primitive.sys_clock_getres(Primitive.to_clock(clock)), "clock_getres")
                  end
    unit == :hertz ? 1e9 / nanoseconds : Primitive.in_unit(nanoseconds, unit)
  end

  def times = Tms.new(*(Primitive.sys_cpu_times(false) + Primitive.sys_cpu_times(true)).map { |time| time / 1e6 })
end

class Thread
  def __last_status = @last_status

  def __last_status=(status)
    @last_status = status
  end
end

def Primitive.original_program_name = @program_name

def Primitive.flush_standard_streams
  [$stdout, $stderr, STDOUT].each { |io| io.flush if IO === io && !io.closed? }
end

# The older ways to read a clock are read from the clock that they stand for.
def Primitive.to_clock(clock)
  return Primitive.to_c_int(clock) unless Symbol === clock

  name = clock.name.split("_BASED_").last
  return Process.const_get(name) if name.start_with?("CLOCK_") && Process.const_defined?(name)

  raise Errno::EINVAL, "clock_gettime(#{clock.inspect})"
end

def Primitive.in_unit(nanoseconds, unit)
  case unit
  when :float_second, nil then nanoseconds / 1e9
  when :float_millisecond then nanoseconds / 1e6
  when :float_microsecond then nanoseconds / 1e3
  when :second then nanoseconds / 1_000_000_000
  when :millisecond then nanoseconds / 1_000_000
  when :microsecond then nanoseconds / 1000
  when :nanosecond then nanoseconds
  else raise ArgumentError, "unexpected unit: #{unit}"
  end
end

# An Integer, or the constant of Process whose name is `prefix` and the given Symbol or String.
def Primitive.named_number(value, prefix, role)
  name = Symbol === value ? value.name : String.try_convert(value)
  return Primitive.to_int(value) unless name
  raise ArgumentError, "invalid resource #{role}: #{name}" unless Process.constants.include?(:"#{prefix}#{name}")

  Process.const_get("#{prefix}#{name}")
end

def Primitive.to_resource(resource) = Primitive.to_c_int(Primitive.named_number(resource, "RLIMIT_", "name"))

# A negative result is for a process group.
def Primitive.to_signal(signal)
  return signal if Integer === signal

  name = Symbol === signal ? signal.name : String.try_convert(signal)
  raise ArgumentError, "bad signal type: '#{Primitive.class_of(signal)}'" unless name

  bare = name.delete_prefix("-").delete_prefix("SIG")
  number = Signal.list[bare] or raise ArgumentError, "unsupported signal 'SIG#{bare}'"
  name.start_with?("-") ? -number : number
end

module Kernel
  module_function

  def fork(&) = Process.fork(&)
end
