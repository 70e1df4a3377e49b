# Describes this executable. truby is not built by CRuby's tools, so the entries about a C compiler are absent.
# The library folders are those of the installed CRuby whose pure-Ruby libraries truby uses, if there is one.
module RbConfig
  executable = Primitive.check(Primitive.executable_path).force_encoding(Encoding.default_external)
  cpu, system = RUBY_PLATFORM.split("-", 2)
  major, minor, teeny = RUBY_VERSION.split(".")

  TOPDIR = File.dirname(executable, 2)
  CONFIG = {
    "MAJOR" => major,
    "MINOR" => minor,
    "TEENY" => teeny,
    "PATCHLEVEL" => RUBY_PATCHLEVEL.to_s,
    "RUBY_PROGRAM_VERSION" => RUBY_VERSION,
    "RUBY_API_VERSION" => "#{major}.#{minor}",
    "ruby_version" => "#{major}.#{minor}.0",
    "RUBY_BASE_NAME" => RUBY_ENGINE,
    "RUBY_INSTALL_NAME" => File.basename(executable),
    "ruby_install_name" => File.basename(executable),
    "prefix" => TOPDIR,
    "bindir" => File.dirname(executable),
    "sysconfdir" => "/etc",
    "arch" => RUBY_PLATFORM,
    "host" => "#{cpu}-pc-#{system}-gnu",
    "host_cpu" => cpu,
    "host_os" => "#{system}-gnu",
    "target_cpu" => cpu,
    "target_os" => system,
    "EXEEXT" => "",
    "DLEXT" => "so",
    "SOEXT" => "so",
    "ENABLE_SHARED" => "no",
    "CROSS_COMPILING" => "no",
    "UNICODE_VERSION" => "17.0.0",
    "UNICODE_EMOJI_VERSION" => "17.0",
    "PATH_SEPARATOR" => File::PATH_SEPARATOR
  }.transform_values(&:dup)

  if (installation = Primitive::Installation.current)
    installation.config.each { |key, value| CONFIG[key] ||= value.dup }
    CONFIG["ruby_version"] = installation.config.fetch("ruby_version", CONFIG["ruby_version"]).dup
    CONFIG["archdir"] = CONFIG["rubyarchdir"]
    CONFIG["ENABLE_SHARED"] = +"yes" if installation.shared?
  end

  def self.ruby = File.join(CONFIG["bindir"], CONFIG["ruby_install_name"] + CONFIG["EXEEXT"])
end

CROSS_COMPILING = nil
