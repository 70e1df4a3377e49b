# Terminal modes, sizes and cursor movement.
class IO
  # The kernel's `termios`: four words of flags, the line discipline, and the control characters.
  class ConsoleMode
    # The version of CRuby's library whose interface this is.
    VERSION = "0.8.2".freeze
    LAYOUT = "L4C20"
    INPUT = 0
    OUTPUT = 1
    CONTROL = 2
    LOCAL = 3
    TIME = 10
    MINIMUM = 11
    private_constant :LAYOUT, :INPUT, :OUTPUT, :CONTROL, :LOCAL, :TIME, :MINIMUM

    def __load(bytes)
      @fields = bytes.unpack(LAYOUT)
      self
    end

    def __dump = @fields.pack(LAYOUT)
    def initialize_copy(other) = __load(other.__dump)
    def __any?(names) = @fields[LOCAL].anybits?(Primitive::Terminal.flags(names))

    def __change(field, on: [], off: [])
      @fields[field] = @fields[field] & ~Primitive::Terminal.flags(off) | Primitive::Terminal.flags(on)
      self
    end

    def echo=(on)
      on ? __change(LOCAL, on: %i[ECHO]) : __change(LOCAL, off: %i[ECHO])
    end

    def raw(**options) = dup.raw!(**options)

    def raw!(min: nil, time: nil, intr: nil)
      raise ArgumentError, "true or false expected as intr: #{intr.inspect}" unless [nil, true, false].include?(intr)

      __change(INPUT, off: %i[IGNBRK BRKINT PARMRK ISTRIP INLCR IGNCR ICRNL IXON])
      __change(OUTPUT, off: %i[OPOST])
      __change(CONTROL, on: %i[CS8], off: %i[PARENB])
      __change(LOCAL, off: %i[ECHO ECHOE ECHOK ECHONL ICANON ISIG IEXTEN])
      @fields[MINIMUM] = min ? Primitive.to_long(min) : (time ? 0 : 1)
      @fields[TIME] = time ? Primitive.to_long(time * 10) : 0
      intr ? __change(INPUT, on: %i[BRKINT]).__change(OUTPUT, on: %i[OPOST]).__change(LOCAL, on: %i[ISIG]) : self
    end

    def __cook
      __change(INPUT, on: %i[BRKINT ISTRIP ICRNL IXON]).__change(OUTPUT, on: %i[OPOST])
      __change(LOCAL, on: %i[ECHO ECHOE ECHOK ECHONL ICANON ISIG IEXTEN])
    end
  end

  # Linux's numbers.
  module Primitive::Terminal
    FLAGS = { IGNBRK: 0x1, BRKINT: 0x2, PARMRK: 0x8, ISTRIP: 0x20, INLCR: 0x40, IGNCR: 0x80, ICRNL: 0x100, IXON: 0x400,
              OPOST: 0x1, CS8: 0x30, PARENB: 0x100,
              ISIG: 0x1, ICANON: 0x2, ECHO: 0x8, ECHOE: 0x10, ECHOK: 0x20, ECHONL: 0x40, IEXTEN: 0x8000 }.freeze
    GET_MODE = 0x5401
    SET_MODE = 0x5402
    FLUSH = 0x540B
    GET_SIZE = 0x5413
    SET_SIZE = 0x5414

    def self.flags(names) = names.sum { |name| FLAGS.fetch(name) }
  end

  def self.console(message = nil, *arguments)
    @console = nil if @console&.closed?
    if message == :close
      @console&.close
      return @console = nil
    end
    begin
      @console ||= File.open("/dev/tty", "r+").tap { |terminal| terminal.sync = true }
    rescue SystemCallError
      return
    end
    message ? @console.__send__(message, *arguments) : @console
  end

  def __ask_terminal(request) = "".b.tap { |answer| ioctl(request, answer) }

  def console_mode = ConsoleMode.allocate.__load(__ask_terminal(Primitive::Terminal::GET_MODE))

  def console_mode=(mode)
    ioctl(Primitive::Terminal::SET_MODE, mode.__dump)
  end

  def __in_mode(mode)
    before = console_mode
    begin
      self.console_mode = mode
      yield self
    ensure
      self.console_mode = before unless closed?
    end
  end

  def raw(**options, &) = __in_mode(console_mode.raw!(**options), &)
  def raw!(**options) = tap { self.console_mode = console_mode.raw!(**options) }
  def cooked(&) = __in_mode(console_mode.__cook, &)
  def cooked! = tap { self.console_mode = console_mode.__cook }
  def noecho(&) = __in_mode(console_mode.tap { |mode| mode.echo = false }, &)
  def echo? = console_mode.__any?(%i[ECHO])

  def echo=(on)
    self.console_mode = console_mode.tap { |mode| mode.echo = on }
  end

  def getch(**options) = raw(**options) { getc if !options[:time] || wait_readable(options[:time]) }

  def getpass(prompt = nil)
    output = equal?(STDIN) ? $stderr : self
    output.print(prompt) if prompt
    output.flush
    begin
      noecho { gets("\n") }&.chomp
    ensure
      output.puts
    end
  end

  def winsize = __ask_terminal(Primitive::Terminal::GET_SIZE).unpack("S2")

  def winsize=(size)
    size = Array(size)
    Primitive.wrong_count(size.size, "2 or 4") unless [2, 4].include?(size.size)
    ioctl(Primitive::Terminal::SET_SIZE, size.values_at(0..3).map { |count| count || 0 }.pack("S4"))
  end

  def __discard(queue) = tap { ioctl(Primitive::Terminal::FLUSH, queue) if tty? }
  def iflush = __discard(0)
  def oflush = __discard(1)
  def ioflush = __discard(2)

  def input_pending? = __buffered?
  def ttyname = (File.readlink("/proc/self/fd/#{fileno}") if tty?)
  def beep = self << "\a"

  def cursor
    raw do
      syswrite("\e[6n")
      gets("R")&.match(/\e\[(\d+);(\d+)R\z/)&.captures&.map { |number| number.to_i - 1 }
    end
  end

  def cursor=(position)
    position = Primitive.to_ary(position)
    raise ArgumentError, "expected 2D coordinate" unless position.size == 2

    goto(*position)
  end

  def __move(count, forward, backward)
    count = Primitive.to_long(count)
    count == 0 ? self : self << "\e[#{count.abs}#{count > 0 ? forward : backward}"
  end

  def __erase(mode, most, kind, letter)
    mode ||= 0
    raise ArgumentError, "wrong #{kind} erase mode: #{mode}" unless Integer === mode && mode.between?(0, most)

    self << "\e[#{mode}#{letter}"
  end

  def goto(row, column) = self << "\e[#{Primitive.to_long(row) + 1};#{Primitive.to_long(column) + 1}H"
  def goto_column(column) = self << "\e[#{Primitive.to_long(column) + 1}G"
  def cursor_up(count) = __move(count, "A", "B")
  def cursor_down(count) = __move(count, "B", "A")
  def cursor_right(count) = __move(count, "C", "D")
  def cursor_left(count) = __move(count, "D", "C")
  def scroll_forward(count) = __move(count, "S", "T")
  def scroll_backward(count) = __move(count, "T", "S")
  def erase_line(mode) = __erase(mode, 2, "line", "K")
  def erase_screen(mode) = __erase(mode, 3, "screen", "J")
  def clear_screen = erase_screen(2).goto(0, 0)
end

require "stringio"

class StringIO
  def getch(*, **) = getc

  def getpass(prompt = nil)
    print(prompt) if prompt
    begin
      gets("\n")&.chomp
    ensure
      puts
    end
  end
end
