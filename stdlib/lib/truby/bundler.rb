# Keeps `bundle exec` in truby, where Bundler would start the CRuby of the PATH or of a script's first line.
module Primitive::BundleExec
  private

  def kernel_exec(command, *arguments)
    return super(RbConfig.ruby, *arguments) if cmd == "ruby"
    return super unless String === command && Primitive.ruby_script?(command)

    super(RbConfig.ruby, command, *arguments)
  end

  def ruby_shebang?(file) = cmd != "ruby" && (Primitive.ruby_script?(file) || super)
end

Bundler::CLI::Exec.prepend(Primitive::BundleExec)
