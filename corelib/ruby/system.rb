# What describes this Ruby, and how a program ends.

RUBY_VERSION = Primitive.ascii_constant("4.0.0")
RUBY_PATCHLEVEL = 0
RUBY_ENGINE = Primitive.ascii_constant("truby")
RUBY_ENGINE_VERSION = Primitive.ascii_constant(Primitive.truby_version)
RUBY_PLATFORM = Primitive.ascii_constant(Primitive.platform)
# The release of the language that truby follows.
RUBY_RELEASE_DATE = Primitive.ascii_constant("2025-12-25")
RUBY_REVISION = RUBY_ENGINE_VERSION
RUBY_COPYRIGHT = Primitive.ascii_constant("truby - Copyright (C) the truby authors")
RUBY_DESCRIPTION =
  Primitive.ascii_constant("truby #{RUBY_ENGINE_VERSION} (like ruby #{RUBY_VERSION}) +PRISM [#{RUBY_PLATFORM}]")

module Ruby
  VERSION = RUBY_VERSION
  PATCHLEVEL = RUBY_PATCHLEVEL
  ENGINE = RUBY_ENGINE
  ENGINE_VERSION = RUBY_ENGINE_VERSION
  PLATFORM = RUBY_PLATFORM
  RELEASE_DATE = RUBY_RELEASE_DATE
  REVISION = RUBY_REVISION
  COPYRIGHT = RUBY_COPYRIGHT
  DESCRIPTION = RUBY_DESCRIPTION
end

Primitive::EXIT_HANDLERS = []

# Runs the block as the whole life of the process, and gives the exit status.
def Primitive.run_program(&)
  error = Primitive.failure_of(&)
  Primitive.set_current_exception(error)
  Primitive.failure_of { Primitive.run_exit_trap }
  final = Primitive.run_exit_handlers || error
  Primitive.failure_of { Primitive.finish_threads }
  Primitive.report_uncaught(error)
  Primitive.failure_of { Primitive.run_finalizers }
  Primitive.flush_all_streams
  Primitive.exit_status(final)
end

def Primitive.failure_of
  yield
  nil
rescue Exception => e # rubocop:disable Lint/RescueException
  e
end

# Gives the last exception that left a handler.
def Primitive.run_exit_handlers
  last = nil
  while (handler = Primitive::EXIT_HANDLERS.pop)
    next unless (error = Primitive.failure_of(&handler))

    Primitive.report_uncaught(error)
    Primitive.set_current_exception(last = error)
  end
  last
end

def Primitive.report_uncaught(error)
  return if error.nil? || SystemExit === error || Primitive.same?(Primitive.class_of(error), SignalException)
  return if Primitive.has_field?(error, :__broken_output)

  failure = Primitive.failure_of { $stderr.write(Primitive::Report.new(Exception.to_tty?).innermost_first(error)) }
  Primitive.sys_write(2, "#{Primitive.class_of(error)}: #{error.__message}\n", 0) if failure
end

def Primitive.exit_status(error)
  case error
  when nil then 0
  when SystemExit then error.status || 0
  when SignalException then Primitive.die_by_signal(error.signo) || 1
  else (Primitive.has_field?(error, :__broken_output) && Primitive.die_by_signal(13)) || 1
  end
end

def Primitive.to_exit_status(status)
  case status
  when true then 0
  when false then 1
  else Primitive.to_c_int(status)
  end
end

module Kernel
  module_function

  def at_exit(&handler)
    Kernel.raise ArgumentError, "called without a block" unless handler

    Primitive::EXIT_HANDLERS << handler
    handler
  end

  def exit(status = true) = Kernel.raise(SystemExit.new(Primitive.to_exit_status(status), "exit"))

  def exit!(status = false) = Primitive.sys_exit(Primitive.to_exit_status(status))

  def abort(message = (absent = true))
    if absent
      Primitive.report_uncaught(Primitive.current_exception)
      Kernel.raise SystemExit.new(1, "exit")
    end
    message = Primitive.to_str(message)
    Primitive.write_lines($stderr, [message])
    Kernel.raise SystemExit.new(1, message)
  end
end
