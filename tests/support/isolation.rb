# Runs work in child processes under caps on memory and processor time, so that a crash or a hang names its input.
# Loading this file starts the script again under the cap on memory. Options for truby go in TRUBYOPT.
module Isolation
  ADDRESS_SPACE = 3 << 30 unless const_defined?(:ADDRESS_SPACE)
  # For a child that blocks, and so uses no processor time.
  PATIENCE = 120
  TICK = 0.01

  exec("/proc/self/exe", $0, *ARGV, rlimit_as: ADDRESS_SPACE, rlimit_core: 0) if Process.getrlimit(:AS)[0] > ADDRESS_SPACE

  $stdout.sync = true
  @findings = 0
  at_exit { exit(false) if @findings > 0 }

  class << self
    attr_reader :findings

    def processor_time = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)

    # An empty file, open for reading and writing, that has no name.
    def scratch_file = File.new(ENV.fetch("TMPDIR", "/tmp"), File::RDWR | File::TMPFILE)

    # Makes the script fail at its end.
    def report(finding)
      @findings += 1
      puts finding
    end

    # Runs the block in a child, which may use `seconds` of processor time between its steps. Gives nil if all went
    # well. Otherwise gives the number of the last step, and what went wrong. While a step lasts, the child is
    # sent the signal `nudge` at every tick.
    def run(seconds, nudge: nil, &work)
      @progress ||= scratch_file
      @progress.pwrite([0].pack("Q"), 0)
      reader, writer = IO.pipe
      child = fork { serve(seconds, writer, work) }
      writer.close
      Process.kill(:KILL, child) unless moves_on?(reader) { Process.kill(nudge, child) if nudge }
      failure = reader.read
      reader.close
      _, status = Process.wait2(child)
      [last_step, failure.empty? ? describe(status) : failure] unless status.success?
    end

    def step(number)
      @progress.pwrite([number].pack("Q"), 0)
      now = processor_time.ceil
      return if now == @renewed

      @renewed = now
      Process.setrlimit(:CPU, now + @seconds, Process.getrlimit(:CPU)[1])
    end

    private

    def last_step = @progress.pread(8, 0).unpack1("Q")

    def moves_on?(reader)
      ticks = 0
      while ticks * TICK < PATIENCE
        before = last_step
        return true if reader.wait_readable(TICK)

        ticks = last_step == before ? ticks + 1 : 0
        yield if ticks > 0
      end
      false
    end

    def serve(seconds, writer, work)
      @seconds = seconds
      @renewed = nil
      @findings = 0
      step(0)
      work.call
      exit!(true)
    rescue Exception => error # rubocop:disable Lint/RescueException
      writer.write("raised #{error.class}: #{error.message.b[0, 200].inspect} at #{error.backtrace&.first}")
    ensure
      exit!(false)
    end

    def describe(status)
      return "exited with status #{status.exitstatus}" if status.exited?

      signal = Signal.signame(status.termsig)
      { "XCPU" => "ran on", "KILL" => "blocked" }.fetch(signal, "died of SIG#{signal}")
    end
  end
end
