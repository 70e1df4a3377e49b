# The user's CRuby, whose pure-Ruby libraries and gems truby borrows. It is looked for once, when first needed, and
# nothing about it is stored, so a version manager's choice always counts.
class Primitive::Installation
  # Taken now, since a program may change its environment before it requires anything.
  @chosen = ENV["TRUBY_RUBY"]
  @search_path = ENV["PATH"]

  class << self
    def current
      locate unless @refusals
      @current
    end

    # The installation, without looking for it.
    def known = @current

    def api_version = "#{RUBY_VERSION[0, RUBY_VERSION.rindex('.')]}.0"

    # Why there is none, and what to do about it.
    def advice
      reason = @refusals.empty? ? "there is none on the PATH" : @refusals.join(", and ")
      wanted = "CRuby #{api_version.delete_suffix('.0')}"
      "truby takes the standard library and gems from #{wanted} or later, but #{reason}. " \
        "Install #{wanted}, and put its ruby on the PATH or name it in TRUBY_RUBY"
    end

    def chosen? = !(@chosen.nil? || @chosen.empty?)

    private

    def locate
      refusals = []
      programs = candidates
      refusals << "TRUBY_RUBY names #{@chosen}, which is not a program" if chosen? && programs.empty?
      programs.each do |program|
        found = by_layout(program) || by_asking(program)
        break @current = found unless String === found

        refusals << "#{program} #{found}"
      end
      @refusals = refusals
    end

    def candidates
      name = chosen? ? @chosen : "ruby"
      paths = name.include?("/") ? [name] : @search_path.to_s.b.split(":").map { |folder| "#{folder}/#{name.b}" }
      paths = paths.select { |path| FileTest.file?(path) && FileTest.executable?(path) }
      paths.map { |path| Primitive.external_text(File.absolute_path(path)) }.uniq { |path| File.realpath(path) }
    end

    # Most installations have CRuby's default layout, which saves starting a process.
    def by_layout(program)
      real = File.realpath(program)
      return unless File.basename(real).start_with?("ruby")

      shared = File.join(File.dirname(real, 2), "lib/ruby")
      library = "#{shared}/#{api_version}"
      configuration = Dir.glob("*/rbconfig.rb", base: library).first or return
      arch = File.dirname(configuration)
      config = { "bindir" => File.dirname(real), "libdir" => File.dirname(shared), "rubylibprefix" => shared,
                 "ruby_version" => api_version, "rubylibdir" => library, "rubyarchdir" => "#{library}/#{arch}" }
      %w[site vendor].each do |kind|
        config["#{kind}dir"] = "#{shared}/#{kind}_ruby"
        config["#{kind}libdir"] = "#{shared}/#{kind}_ruby/#{api_version}"
        config["#{kind}archdir"] = "#{shared}/#{kind}_ruby/#{api_version}/#{arch}"
      end
      new(program, config)
    end

    # An installation, or else what is wrong with the program.
    def by_asking(program)
      engine, version, *pairs = ask(program).split("\0", -1).map { |text| Primitive.external_text(text) }
      return "does not answer as a Ruby" unless version
      return "is #{engine}" unless engine == "ruby"
      return "is Ruby #{version}, which is too old" if (numbers(version) <=> numbers(api_version)) < 0

      config = Hash[*pairs] if pairs.size.even?
      config&.key?("rubylibdir") ? new(program, config) : "does not say where its libraries are"
    end

    def numbers(version) = version.b.split(".").map(&:to_i)

    # The question stops short on another engine: a shim may lead back to truby, which would ask in its turn.
    def ask(program)
      question = <<~'RUBY'
        print RUBY_ENGINE, "\0", RUBY_VERSION
        exit unless RUBY_ENGINE == "ruby"
        require "rbconfig"
        RbConfig::CONFIG.each { |key, value| print "\0", key, "\0", value if key =~ /dir\z|prefix\z|\Aruby_version\z/ }
      RUBY
      command = [{ "RUBYOPT" => nil, "RUBYLIB" => nil, "TRUBYOPT" => nil, "PATH" => @search_path },
                 program, "--disable-gems", "-e", question, { in: File::NULL, err: File::NULL }]
      # A thread of its own keeps the program's `$?`.
      Thread.new do
        IO.popen(command, "rb", &:read)
      rescue SystemCallError
        ""
      end.value
    end
  end

  def initialize(program, config)
    @program = program
    @config = config
    @folders = config.values_at("sitelibdir", "sitearchdir", "sitedir", "vendorlibdir", "vendorarchdir", "vendordir",
                                "rubylibdir", "rubyarchdir").compact.reject(&:empty?)
    @present = @folders.select { |folder| FileTest.directory?(folder) }
  end

  def program = @program

  # The entries of its RbConfig that say where things are.
  def config = @config

  # Its load path, and the part of that which exists.
  def folders = @folders
  def present_folders = @present

  # RubyGems files compiled extensions under this answer.
  def shared? = setting("ENABLE_SHARED") == "yes"

  # Such as "4.0.6".
  def version = %w[MAJOR MINOR TEENY].map { |name| setting(name) or return nil }.join(".")

  private

  def setting(name)
    path = "#{@config['rubyarchdir']}/rbconfig.rb"
    @settings ||= FileTest.file?(path) ? File.binread(path) : ""
    @settings[/\["#{name}"\] = "(\w+)"/, 1]&.force_encoding(Encoding::US_ASCII)
  end
end

# What `truby env` prints.
def Primitive.environment_report
  lines = { "truby" => RUBY_DESCRIPTION, "executable" => RbConfig.ruby }
  if (installation = Primitive::Installation.current)
    lines["CRuby"] = "#{installation.program} (from #{Primitive::Installation.chosen? ? 'TRUBY_RUBY' : 'PATH'})"
    lines["libraries"] = installation.present_folders.join(":")
    lines["gems"] = Primitive::Gems.start ? Gem.path.join(":") : "none: that Ruby has no RubyGems"
  else
    lines["CRuby"] = "none: #{Primitive::Installation.advice}"
  end
  lines.map { |name, value| "#{name}:".ljust(12) + value }.join("\n")
end
