# The prompt's input from a terminal. `src/line_editor.rs` does the editing, and describes the messages.
Primitive.require_feature("io/console")
Primitive.require_feature("truby/repl/completion")

class Primitive::Repl::Terminal
  END_BRACKETED_PASTE = "\e[?2004l"

  def initialize(binding)
    @completion = Primitive::Repl::Completion.new(binding)
  end

  def open
    @editor = IO.for_fd(Primitive.start_line_editor, "r+b")
    @editor.sync = true
    @on_interrupt = Signal.trap("INT") {}
    load_history
    yield
  ensure
    Signal.trap("INT", @on_interrupt)
  end

  # A line, `:cancel`, or nil at the end.
  def read(prompt)
    STDOUT.flush
    word, text = restoring_mode { ask("read", prompt) }
    case word
    when "line" then text << "\n"
    when "cancel" then :cancel
    when "failure" then warn("truby: cannot read the terminal: #{text}")
    end
  end

  def remember(entry) = keep_history("remember", entry)

  # Ctrl-C has its usual effect only in here, and so never cuts a message in two.
  def interruptible
    Signal.trap("INT", @on_interrupt)
    yield
  ensure
    @on_interrupt = Signal.trap("INT") {}
  end

  def ends_on?(error) = SystemExit === error || (SignalException === error && !(Interrupt === error))

  private

  def load_history
    @history = ENV.fetch("TRUBY_HISTORY") { File.join(Dir.home, ".truby_history") }
    return if @history.empty?

    File.open(@history, "a", 0o600).close
    keep_history("history", @history)
  rescue SystemCallError, ArgumentError => e
    warn "truby: the history will not be kept: #{e.message}"
  end

  def keep_history(request, text)
    word, reason = ask(request, text)
    warn "truby: the history will not be kept: #{reason} - #{@history}" if word == "failure"
  end

  # A signal or another thread may end the process while the editor has the terminal in raw mode.
  def restoring_mode
    mode = STDIN.console_mode
    answer = yield
  ensure
    if !answer && STDIN.tty?
      STDIN.console_mode = mode
      STDOUT.write(END_BRACKETED_PASTE, "\n")
    end
  end

  def ask(request, text)
    @editor.write("#{request} #{text.bytesize}\n#{text}")
    word, length = @editor.readline("\n").split(" ")
    answer = @editor.read(length.to_i).force_encoding(Encoding::UTF_8)
    case word
    when "complete" then ask("words", @completion.of(answer).map { |line| "#{line}\n" }.join)
    when "suspend"
      Process.kill("TSTP", 0)
      ask("done", "")
    else [word, answer]
    end
  end
end
