# Signals by name, and their traps.
module Signal
  module_function

  def list = Primitive::Traps.numbers.dup
  def signame(number) = Primitive::Traps.numbers.key(Primitive.to_long(number))&.dup

  def trap(signal, command = (absent = true), &block)
    number = Primitive::Traps.number_of(signal)
    Primitive.required_block(block) if absent
    Primitive::Traps.set(number, absent ? block : command)
  end
end

module Kernel
  module_function

  def trap(...) = Signal.trap(...)
end

module Primitive::Traps
  # By signal number, what `trap` would give back: a handler, nil, or the name of a built-in command.
  @commands = {}

  # HUP, INT, QUIT, USR1, USR2, PIPE, ALRM and TERM, which Ruby itself catches.
  CAUGHT = [1, 2, 3, 10, 12, 13, 14, 15].freeze
  PIPE = 13

  class << self
    def numbers
      @numbers ||= %w[
        EXIT HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU
        URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS
      ].each_with_index.to_h.except("STKFLT").update("IOT" => 6, "CLD" => 17, "POLL" => 29)
    end

    def number_of(signal)
      if Integer === signal
        raise ArgumentError, "invalid signal number (#{signal})" unless signal.between?(0, 64)

        return signal
      end
      name = Symbol === signal ? signal.name : String.try_convert(signal)
      raise ArgumentError, "bad signal type #{Primitive.class_of(signal)}" unless name
      raise ArgumentError, "negative signal name: #{name}" if name.start_with?("-")

      name = name.delete_prefix("SIG")
      numbers[name] or raise ArgumentError, "unsupported signal 'SIG#{name}'"
    end

    def set(number, command)
      name = numbers.key(number)
      raise ArgumentError, "can't trap reserved signal: SIG#{name}" if %w[SEGV BUS ILL FPE VTALRM].include?(name)

      command = normalize(command)
      before = number == 0 ? :catch : Primitive.set_signal_action(number, action_for(number, command))
      raise Errno::EINVAL, "SIG#{name || number}" unless before

      previous = @commands.fetch(number) { initial_command(number, before) }
      @commands[number] = number == PIPE && command == "DEFAULT" ? nil : command
      String === previous ? previous.dup : previous
    end

    def run(number)
      case (command = @commands.fetch(number, "DEFAULT"))
      when nil, "IGNORE", "SYSTEM_DEFAULT" then nil
      when "EXIT" then Kernel.exit
      when "DEFAULT" then run_default(number)
      when String then TOPLEVEL_BINDING.eval(command)
      else command.call(number)
      end
    end

    def run_at_exit
      run(0) if @commands[0] != "EXIT"
    ensure
      @commands.delete(0)
    end

    # A signal that the parent process ignores stays ignored. Rust's runtime ignores PIPE of its own accord.
    def install
      index = 0
      while (number = CAUGHT[index])
        before = Primitive.set_signal_action(number, :catch)
        Primitive.set_signal_action(number, before) if before == :ignore && number != PIPE
        index += 1
      end
    end

    private

    def normalize(command)
      text = Symbol === command ? command.name : String.try_convert(command)
      case text
      when nil then command
      when "", "SIG_IGN" then "IGNORE"
      when "SIG_DFL" then "DEFAULT"
      else text.dup
      end
    end

    def action_for(number, command)
      case command
      when nil, "IGNORE" then :ignore
      when "SYSTEM_DEFAULT" then :default
      when "DEFAULT" then CAUGHT.include?(number) ? :catch : :default
      else :catch
      end
    end

    def initial_command(number, action)
      return "IGNORE" if action == :ignore
      return if number == 0 || number == PIPE

      action == :catch || number == numbers["CHLD"] ? "DEFAULT" : "SYSTEM_DEFAULT"
    end

    def run_default(number)
      raise Interrupt, "" if number == numbers["INT"]
      raise SignalException, number if number != PIPE && CAUGHT.include?(number)
    end
  end

  install
end

def Primitive.run_trap(number) = Primitive::Traps.run(number)
def Primitive.run_exit_trap = Primitive::Traps.run_at_exit
