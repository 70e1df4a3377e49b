# The methods that run a command.
module Process
  def self.spawn(*arguments) = Primitive::Command.new(arguments).spawn
  def self.exec(*arguments) = Primitive::Command.new(arguments).exec
end

module Kernel
  module_function

  def spawn(*arguments) = Primitive::Command.new(arguments).spawn
  def exec(*arguments) = Primitive::Command.new(arguments).exec

  def system(*arguments, exception: false, **options)
    Primitive.to_flag(exception || false, :exception)
    command = Primitive::Command.new(arguments, extra_options: options)
    Process.__record(nil)
    begin
      pid = command.spawn
    rescue SystemCallError
      return exception ? Kernel.raise : nil
    end
    status = Process.__record(Process::Status.wait(pid))
    if exception && !status.success?
      Kernel.raise "Command failed with #{status.to_s.split(' ', 3).last}: #{command.name}"
    end
    status.success? || false
  end

  def `(command) = IO.popen(Primitive.to_str(command), &:read)
end
