# Types into `truby repl` through a pseudo-terminal, and raises unless the screen shows what it should.
require "io/console"

class Typist
  UNLOCK = 0x40045431
  NUMBER = 0x80045430

  def initialize
    @keyboard = File.open("/dev/ptmx", File::RDWR | File::NOCTTY)
    @keyboard.sync = true
    @keyboard.ioctl(UNLOCK, [0].pack("i"))
    @keyboard.ioctl(NUMBER, number = [0].pack("i"))
    @keyboard.winsize = [24, 80]
    @screen = "".b
    @process = fork do
      Process.setsid
      # A shell ignores the signal for what it runs in the background, and a child would inherit that.
      trap("INT", "SYSTEM_DEFAULT")
      terminal = File.open("/dev/pts/#{number.unpack1('i')}", "r+")
      exec(RbConfig.ruby, "repl", in: terminal, out: terminal, err: terminal)
    end
    @terminal = File.open("/dev/pts/#{number.unpack1('i')}", File::RDWR | File::NOCTTY)
    type("", ">> ")
  end

  def type(keys, *texts)
    @keyboard.write(keys)
    texts.each do |text|
      until (index = @screen.index(text))
        @keyboard.wait_readable(60) or raise "#{keys.inspect} gave #{@screen.inspect}, without #{text.inspect}"
        @screen << @keyboard.readpartial(4096)
      end
      @screen.slice!(0, index + text.size)
    end
  end

  def enter(keys, result) = type("#{keys}\r", result, ">> ")
  def signal(name) = Process.kill(name, @process)

  def finish
    status = Process.wait2(@process)[1]
    @terminal.echo? ? status : raise("the terminal was left in raw mode")
  end
end

first = Typist.new
first.enter("mount = 20\x01a", "=> 20")
first.enter("amou\t.suc\t", "=> 21")
first.type("[1,\r", ".. ")
first.type("\x03", ">> ")
first.type("puts 6 * 7; loop {}\r", "42")
first.type("\x03", "Interrupt", ">> ")
first.type("Thread.new { sleep 0.05; puts amount * 5 }; 0\r", "100")
first.enter("[3,\r4].sum", "=> 7")
first.type("\x04")
raise "Ctrl-D failed" unless first.finish.success?

second = Typist.new
second.enter("\e[A + 1", "=> 8")
second.signal(:TERM)
raise "SIGTERM was ignored" unless second.finish.signaled?
raise "others can read the history" unless File.stat(File.join(Dir.home, ".truby_history")).mode & 0o77 == 0
