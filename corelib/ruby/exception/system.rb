# The errors of system calls.
class SystemCallError < StandardError
  def self.new(*arguments, &)
    return super unless Primitive.same?(self, SystemCallError)

    Primitive.wrong_count(0, "1..3") if arguments.empty?
    message, number, function = arguments
    message, number = nil, message if arguments.size == 1 && Integer === message
    known = Primitive::ERRNO_CLASSES[Primitive.to_int(number)] unless number.nil?
    known ? known.new(message, function) : super(message, number, function, *arguments.drop(3))
  end

  def self.===(other)
    return true if super
    return false if Primitive.same?(self, SystemCallError) || !Primitive.responds?(other, :errno)

    other.errno == self::Errno
  end

  def initialize(message = nil, function = nil, generic_function = nil)
    if Primitive.same?(Primitive.class_of(self), SystemCallError)
      @errno = function
      function = generic_function
    else
      @errno = Primitive.class_of(self)::Errno
    end
    text = @errno.nil? ? "unknown error" : Primitive.strerror(@errno)
    super(message.nil? ? text : "#{text}#{" @ #{function}" if function} - #{Primitive.to_str(message)}")
  end

  def errno = @errno
end

module Errno; end

Primitive::ERRNO_CLASSES = Primitive.define_errno_classes(Errno, SystemCallError)

# Gives the result of a `Primitive.sys_*` call, unless that is a negated `errno`.
def Primitive.check(result, detail = nil, function = nil)
  Integer === result && result < 0 ? raise(SystemCallError.new(detail, -result, function)) : result
end
