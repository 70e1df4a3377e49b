# Kernel's methods that print to `$stdout` and warn on `$stderr`.
module Kernel
  def display(out = $stdout)
    out.write(self)
    nil
  end

  module_function

  def puts(*objects)
    Primitive.same?(self, $stdout) ? Primitive.write_lines(self, objects) : $stdout.__send__(:puts, *objects)
  end

  def print(*objects) = Primitive.write_fields($stdout, objects)

  def putc(character)
    Primitive.same?(self, $stdout) ? Primitive.write_character(self, character) : $stdout.__send__(:putc, character)
  end

  def p(*objects)
    index = 0
    while index < objects.size
      $stdout.write(Primitive.inspect(objects[index]))
      $stdout.write("\n")
      index += 1
    end
    $stdout.__writer.__flush if index > 0 && IO === $stdout
    index > 1 ? objects : objects[0]
  end

  def pp(*objects)
    Primitive.require_feature("pp")
    Kernel.pp(*objects)
  end

  # So that the library replaces both without a warning.
  alias pp pp # rubocop:disable Lint/DuplicateMethods
  class << self
    alias pp pp
  end

  def printf(*arguments)
    return if arguments.empty?

    out = String === arguments[0] ? $stdout : arguments.shift
    out.write(Kernel.sprintf(*arguments))
    nil
  end

  def warn(*messages, uplevel: nil, category: nil)
    messages = messages.flatten
    return if $VERBOSE.nil? || messages.empty?

    text = Primitive::Lines.new(uplevel.nil? ? +"" : Primitive.uplevel_prefix(Primitive.to_long(uplevel)))
    Primitive.write_lines(text, messages)
    unless category.nil?
      category = Primitive.convert(category, Symbol, :to_sym)
      return unless Warning[category]
    end
    if Primitive.same?(self, Warning)
      $stderr.write(text.to_s)
    elsif Primitive.takes_one_argument?(Warning, :warn)
      Warning.warn(text.to_s)
    else
      Warning.warn(text.to_s, category:)
    end
    nil
  end
end

# Collects what `puts` would write.
class Primitive::Lines
  def initialize(text) = @text = text
  def write(*parts) = @text.concat(*parts)
  def to_s = @text
end

def Primitive.uplevel_prefix(level)
  raise ArgumentError, "negative level for uplevel option" if level < 0

  place = Primitive.backtrace_locations(Primitive.capture_callers(level + 1))[level]
  place ? +"#{place.path}:#{place.lineno}: warning: " : +"warning: "
end
