# To change to the version in the lockfile, Bundler runs its script again with `Kernel.exec`, and the script's first
# line names CRuby. This is the `Kernel` that it finds.
module Bundler::SelfManager::Kernel
  def self.exec(environment, *command)
    command.unshift(RbConfig.ruby) if Primitive.ruby_script?(command[0])
    ::Kernel.exec(environment, *command)
  end
end
