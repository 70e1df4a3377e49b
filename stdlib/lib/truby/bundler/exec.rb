# Keeps `bundle exec` in truby, where Bundler would start the CRuby of the PATH, of a script's first line or of a shim.
module Primitive::BundleExec
  private

  def kernel_exec(command, *arguments)
    return super(RbConfig.ruby, *arguments) if cmd == "ruby"

    script = [command, Primitive.search_script(cmd)].find { |path| String === path && Primitive.ruby_script?(path) }
    script ? super(RbConfig.ruby, script, *arguments) : super
  end

  def ruby_shebang?(file) = cmd != "ruby" && (Primitive.ruby_script?(file) || super)
end

Bundler::CLI::Exec.prepend(Primitive::BundleExec)
