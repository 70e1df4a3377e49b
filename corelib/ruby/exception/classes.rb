# The exception classes that carry more than a message, and a few plain ones.
class SecurityError < Exception; end # rubocop:disable Lint/InheritException
class EOFError < IOError; end
class NoMatchingPatternError < StandardError; end

# The receiver of an error that may have none.
def Primitive.receiver_of(error, receiver)
  Primitive.has_field?(error, :__receiver) ? receiver : raise(ArgumentError, "no receiver is available")
end

def Primitive.key_of(error, key)
  Primitive.has_field?(error, :__key) ? key : raise(ArgumentError, "no key is available")
end

class NameError
  def initialize(message = nil, name = nil, receiver: (no_receiver = true))
    super(message)
    @name = name
    @receiver = receiver unless no_receiver
  end

  def name = @name
  def receiver = Primitive.receiver_of(self, @receiver)
  def local_variables = backtrace_locations&.first&.__local_variables || []
end

class NoMethodError
  def initialize(message = nil, name = nil, args = nil, private_call = false, **options)
    super(message, name, **options)
    @args = args
    @private_call = private_call
  end

  def args = @args
  def private_call? = @private_call ? true : false
end

class FrozenError
  def initialize(message = nil, receiver: (no_receiver = true))
    super(message)
    @receiver = receiver unless no_receiver
  end

  def receiver = Primitive.receiver_of(self, @receiver)

  # The runtime cannot run `inspect` as it raises, so it leaves the end of the message to be added here.
  def to_s
    if @frozen
      Primitive.cache_field(self, :__frozen, false)
      Primitive.cache_field(self, :__message, "#{@message}#{__shown_receiver}")
    end
    super
  end

  def __shown_receiver
    Primitive.inspect(@receiver)
  rescue FrozenError
    " ..."
  end

  def __message=(message)
    @frozen = false
    super
  end
end

class KeyError
  def initialize(message = nil, receiver: (no_receiver = true), key: (no_key = true))
    super(message)
    @receiver = receiver unless no_receiver
    @key = key unless no_key
  end

  def receiver = Primitive.receiver_of(self, @receiver)
  def key = Primitive.key_of(self, @key)
end

class NoMatchingPatternKeyError < NoMatchingPatternError
  def initialize(message = nil, key: (no_key = true), matchee: (no_matchee = true))
    super(message)
    @key = key unless no_key
    @matchee = matchee unless no_matchee
  end

  def key = Primitive.key_of(self, @key)
  def matchee = Primitive.has_field?(self, :__matchee) ? @matchee : raise(ArgumentError, "no matchee is available")
end

class StopIteration
  def result = @result

  def __result=(result)
    @result = result
  end
end

class LocalJumpError
  def reason = @reason
  def exit_value = @exit_value
end

class LoadError
  attr_reader :path
end

class SyntaxError
  def initialize(message = "compile error") = super

  def path = @path
end

class UncaughtThrowError < ArgumentError
  def initialize(tag, value, message = nil)
    super(message)
    @tag = tag
    @value = value
  end

  def tag = @tag
  def value = @value
  def to_s = @message ? super.sub("%p") { Primitive.inspect(@tag) } : super
end

class SystemExit
  def initialize(*arguments)
    @status = case arguments[0]
              when true then arguments.shift && 0
              when false then arguments.shift || 1
              when Integer then arguments.shift
              else 0
              end
    super(*arguments)
  end

  def status = @status
  def success? = @status.nil? || @status == 0
end

class SignalException < Exception # rubocop:disable Lint/InheritException
  def initialize(signal, name = (unnamed = true))
    if (number = Integer.try_convert(signal))
      raise ArgumentError, "invalid signal number (#{number})" unless number.between?(0, 65)

      name = "SIG#{Signal.signame(number) || number}" if unnamed
    else
      Primitive.wrong_count(2, 1) unless unnamed
      number = Primitive.to_signal(signal)
      name = "SIG#{Signal.signame(number.abs)}"
      raise ArgumentError, "negative signal name: -#{name}" if number < 0
    end
    @signo = number
    super(name)
  end

  def signo = @signo
  def signm = message
end

class Interrupt < SignalException
  def initialize(message = "Interrupt") = super(2, message)
end
