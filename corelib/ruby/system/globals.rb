# The special global variables, apart from those of regexps, of ARGF and of `require`.

def Primitive.refuse_assignment(name) = raise(NameError.new("#{name} is a read-only variable", name))

Primitive::READ_ONLY = proc { |_, name| Primitive.refuse_assignment(name) }

# The setter of a variable that holds a separator.
Primitive::SEPARATOR = proc do |value, name|
  unless value.nil?
    raise TypeError, "value of #{name} must be String" unless String === value

    Primitive.warn_deprecated("non-nil '#{name}' is deprecated")
  end
  value
end

ARGV = []

Primitive.hook_global(:$!, proc { Primitive.current_exception }, Primitive::READ_ONLY)
Primitive.hook_global(:$@, proc { Primitive.current_exception&.backtrace }, proc do |lines|
  (Primitive.current_exception or raise ArgumentError, "$! not set").set_backtrace(lines)
end)
Primitive.hook_global(:$_, proc { Primitive.last_line }, proc { |line| Primitive.set_last_line(line) && nil })
Primitive.hook_global(:$$, proc { Primitive.sys_getpid }, Primitive::READ_ONLY)
Primitive.hook_global(:$?, proc { Process.last_status }, Primitive::READ_ONLY)
Primitive.hook_global(:$-W, proc { $VERBOSE ? 2 : ($VERBOSE.nil? ? 0 : 1) }, Primitive::READ_ONLY)
Primitive.hook_global(:$=, proc { Primitive.warn_deprecated("variable $= is no longer effective").then { false } },
                      proc { Primitive.warn_deprecated("variable $= is no longer effective; ignored") })

Primitive.define_global(:$*, ARGV, &Primitive::READ_ONLY)
Primitive.define_global(:$-a, false, &Primitive::READ_ONLY)
Primitive.define_global(:$-l, false, &Primitive::READ_ONLY)
Primitive.define_global(:$-p, false, &Primitive::READ_ONLY)
Primitive.define_global(:$DEBUG, false)
Primitive.define_global(:$VERBOSE, false) { |value| value ? true : value }
Primitive.define_global(:$0, "truby") { |name| String.new(Process.setproctitle(name)) }
Primitive.define_global(:$,, nil, &Primitive::SEPARATOR)
Primitive.define_global(:$\, nil, &Primitive::SEPARATOR)
Primitive.define_global(:$/, Primitive.ascii_constant("\n")) do |value, name|
  Primitive::SEPARATOR.call(value, name)
  is_plain = value.frozen? && value.instance_of?(String) && value.instance_variables.empty?
  value.nil? || is_plain ? value : String.new(value).freeze
end
Primitive.define_global(:$;, nil) do |value, name|
  next if value.nil?

  pattern = Regexp === value ? value : String.try_convert(value)
  raise TypeError, "value of #{name} must be String or Regexp" unless pattern

  Primitive.warn_deprecated("non-nil '#{name}' is deprecated")
  pattern
end

alias $-0 $/
alias $-F $;
alias $-d $DEBUG
alias $-v $VERBOSE
alias $-w $VERBOSE
alias $PROGRAM_NAME $0

module Kernel
  module_function

  def trace_var(name, command = (absent = true), &block)
    Primitive.required_block(block) if absent
    return Kernel.untrace_var(name) if command.nil?

    command = block if absent
    Primitive.global_traces(name) << (String === command ? Primitive::EvaluatedTrace.new(command) : command)
    nil
  end

  def untrace_var(name, command = nil)
    Kernel.raise NameError.new("undefined global variable #{name}", name.to_sym) unless Primitive.global_defined?(name)

    traces = Primitive.global_traces(name)
    commands = traces.map { |trace| Primitive::EvaluatedTrace === trace ? trace.source : trace }
    return traces.clear && commands.reverse if command.nil?

    index = commands.rindex { |other| Primitive.same?(other, command) }
    index && traces.delete_at(index) && [command]
  end
end

# A trace that was given as source text.
class Primitive::EvaluatedTrace
  def initialize(source) = @source = source
  def source = @source
  def call(_value) = TOPLEVEL_BINDING.eval(@source)
end
