# `truby repl`: reads an entry, evaluates it at the top level and prints the result, until the input ends or the entry
# exits. The input is a Terminal or a Pipe, which have the same methods.
class Primitive::Repl
  # Prism's words for a construct that the text stops in, and for a token that no further text can make sense of.
  UNCLOSED = /end-of-input|end of file|before EOF|to close|closing delimiter/
  STRAY = /expecting end-of-input|ignoring it/

  class Pipe
    def open = yield
    def read(_prompt) = STDIN.gets
    def remember(_entry) = nil
    def interruptible = yield
    def ends_on?(error) = SystemExit === error || SignalException === error
  end

  def initialize(binding, input)
    @binding = binding
    @input = input
    @lines = 0
    binding.local_variable_set(:_, nil)
  end

  def run
    @input.open do
      while (entry = read)
        @input.remember(entry.chomp) unless entry.b.strip.empty?
        answer(entry) unless entry.b.lines.all? { |line| line.match?(/\A\s*(?:#|\z)/) }
        @lines += entry.b.count("\n")
      end
    end
  end

  private

  # The next entry, which is empty if it was cancelled, or nil at the end.
  def read
    entry = nil
    while (line = @input.read(entry ? ".. " : ">> "))
      return "" if line == :cancel

      entry ? entry << line : entry = line
      break unless unfinished?(entry)
    end
    entry
  end

  def unfinished?(entry)
    errors = Primitive.syntax_errors(entry, @binding.local_variables)
    return false if errors.any? { |message, _| message.match?(STRAY) }

    entry.b.match?(errors.empty? ? /\\\r?\n\z/ : /[,\\]\s*\z/) ||
      errors.any? { |message, (_, finish)| finish >= entry.bytesize || message.match?(UNCLOSED) }
  end

  def answer(entry)
    shown = @input.interruptible do
      value = @binding.eval(entry, "(repl)", @lines + 1)
      @binding.local_variable_set(:_, value)
      Kernel === value || Primitive.responds?(value, :inspect) ? Primitive.inspect(value) : default_text(value)
    end
  rescue Exception => e # rubocop:disable Lint/RescueException
    raise if @input.ends_on?(e)

    STDOUT.flush
    STDERR.write("\n") if Interrupt === e
    STDERR.write(Primitive::Report.new(STDERR.tty?).innermost_first(e))
  else
    STDOUT.write("=> ", shown, "\n")
    STDOUT.flush
  end

  def default_text(value) = Kernel.instance_method(:to_s).bind_call(value)
end

def Primitive.run_repl
  Primitive.require_feature("truby/repl/terminal") if STDIN.tty?
  input = STDIN.tty? ? Primitive::Repl::Terminal.new(TOPLEVEL_BINDING) : Primitive::Repl::Pipe.new
  Primitive::Repl.new(TOPLEVEL_BINDING, input).run
end
