# `require` and `load`. A feature is searched for in the load path, then among the libraries built into truby, then in
# the standard library of an installed CRuby, and last in its gems. A built-in library wins over that Ruby's files
# even when RubyGems has put them on the load path.

Primitive.define_global(:$:, [], &Primitive::READ_ONLY)
Primitive.define_global(:$", %w[enumerator.so thread.rb fiber.so rational.so complex.so pathname.so ruby2_keywords.rb
                                set.rb], &Primitive::READ_ONLY)
alias $LOAD_PATH $:
alias $-I $:
alias $LOADED_FEATURES $"

class << $LOAD_PATH
  def resolve_feature_path(feature)
    path = Primitive::Features.find(Primitive.to_path(feature))
    path && [path.end_with?(".rb") ? :rb : :so, path]
  end
end

module Primitive::Features
  BUILT_IN = "<internal:truby>/"

  # Files that take CRuby for granted, and the built-in library to load after each.
  ADAPTERS = {
    "/bundler/cli/exec.rb" => "truby/bundler/exec",
    "/bundler/ruby_version.rb" => "truby/bundler/ruby_version",
    "/bundler/self_manager.rb" => "truby/bundler/restart",
    "/concurrent/utility/engine.rb" => "truby/concurrent",
    "/rspec/support/source.rb" => "truby/rspec"
  }.freeze

  @indexed = []
  @by_stem = {}
  @by_real_path = {}
  @locks = {}
  @real_directories = {}

  class << self
    def require_feature(feature)
      return false if provided?(feature)

      path = find(feature) || in_gems(feature) || missing(feature)
      lock = @locks[path] ||= Thread::Mutex.new
      if lock.owned?
        Primitive.warn_verbose("loading in progress, circular require considered harmful - #{path}")
        return false
      end
      lock.synchronize { load_once(path) }
    end

    # Whether `$LOADED_FEATURES` has an entry that this feature could mean.
    def provided?(feature)
      candidates = entries_like(feature)
      return false if candidates.empty?

      names = extension?(feature) ? [feature] : ["#{feature}.rb"]
      return true if names.any? { |name| listed?(candidates, name) }
      return false if extension?(feature) || (found = find(feature))&.end_with?(".rb")

      listed?(candidates, "#{feature}.so") || (found.nil? && candidates.include?(feature))
    end

    # Whether this fiber is running the file that the feature means.
    def loading_here?(feature) = @locks[find(feature)]&.owned? || false

    def loading?(feature) = @locks[find(feature)]&.locked? || false

    def find(feature)
      return own_source(feature) || in_standard_library(feature) if feature.end_with?(".rb")

      library = feature.delete_suffix(".so")
      own_source("#{feature}.rb") || built_in("#{library}.rb") || in_standard_library("#{feature}.rb") ||
        built_in_encoding(library) || search("#{library}.so") || in_standard_library("#{library}.so")
    end

    def search(name) = explicit?(name) ? loadable(File.expand_path(name)) : in_folders(directories, name)

    def loadable(path) = (path if Primitive.loadable?(path))

    private

    def in_folders(folders, name)
      folder = Primitive.folder_with(folders, name) or return
      return File.absolute_path(name, folder) if Encoding.compatible?(name, folder)

      encoding = name.encoding == Encoding::BINARY ? folder.encoding : name.encoding
      File.absolute_path(name.b, folder.b).force_encoding(encoding)
    end

    def extension?(feature) = feature.end_with?(".rb", ".so")

    def explicit?(name) = name.start_with?("/", "./", "../", "~")

    def built_in(name) = ("#{BUILT_IN}#{name}" if Primitive.library_source(name))

    # CRuby's encodings and converters are extensions. Here they are part of the core, so there is nothing to run.
    def built_in_encoding(library)
      return unless library.start_with?("enc/")

      encodings = Encoding.list.map { |encoding| encoding.name.downcase.tr("-", "_") }
      converters = %w[big5 cesu_8 chinese ebcdic emoji emoji_iso2022_kddi emoji_sjis_docomo emoji_sjis_kddi
                      emoji_sjis_softbank escape gb18030 gbk iso2022 japanese japanese_euc japanese_sjis korean
                      single_byte transdb utf8_mac utf_16_32].map { |name| "trans/#{name}" }
      "#{BUILT_IN}#{library}.so" if ["encdb", *encodings, *converters].include?(library.delete_prefix("enc/"))
    end

    def own_source(name)
      path = search(name)
      return path if explicit?(name)

      library = built_in(name)
      library && (path.nil? || installed?(path)) ? library : path
    end

    def installed_folders = Primitive::Installation.known&.present_folders || []

    # This locates the CRuby, since a parent process may have passed its whole load path with `-I`.
    def installed?(path)
      (Primitive::Installation.current && installed_folders.any? { |folder| path.start_with?("#{folder}/") }) ||
        Primitive::Gems.own?(path)
    end

    def in_standard_library(name)
      in_folders(installed_folders, name) if !explicit?(name) && Primitive::Installation.current
    end

    def in_gems(feature) = (find(feature) if !explicit?(feature) && Primitive::Gems.activate(feature))

    def missing(feature)
      # Away from CRuby, `prism` and `fiddle` ask for this.
      Primitive.cannot_load(feature, "it is a C extension, and truby does not have it") if feature == "ffi"
      has_looked_everywhere = explicit?(feature) || Primitive::Installation.current
      Primitive.cannot_load(feature, (Primitive::Installation.advice unless has_looked_everywhere))
    end

    # The load path, absolute and without links. It is worked out again only when something that it depends on changes.
    def directories
      entries, texts, base, known = @expansion
      return known if entries && Primitive.same_texts?($LOAD_PATH, texts) &&
                      Primitive.starts_identically?($LOAD_PATH, entries) && (!base || base == Dir.__pwd)

      entries = $LOAD_PATH.dup
      texts = entries.map { |entry| Primitive.to_path(entry).dup }
      base = texts.all? { |text| text.start_with?("/") } ? nil : Dir.__pwd
      kept = {}.compare_by_identity
      known = Array.new(entries.size) { |index| real_directory(entries[index], texts[index], kept) }
      @real_directories = kept
      @expansion = ([entries, texts, base, known] unless texts.any? { |text| text.start_with?("~") })
      known
    end

    # A link is followed once for as long as that very entry stays in the load path.
    def real_directory(entry, text, kept)
      earlier = @real_directories[entry]
      return (kept[entry] = earlier)[1] if earlier && earlier[0] == text

      expanded = File.expand_path(text)
      return expanded unless FileTest.directory?(expanded)

      real = File.realpath(expanded)
      kept[entry] = [text, real] if text.start_with?("/")
      real
    end

    def listed?(candidates, name)
      return candidates.include?(name) || candidates.include?(File.expand_path(name)) if explicit?(name)

      candidates.any? do |entry|
        next true if entry == name
        next false unless entry.b.end_with?("/#{name}".b)

        directory = entry.byteslice(0, entry.bytesize - name.bytesize)
        directory == BUILT_IN || installed_folders.include?(directory.chop!) || directories.include?(directory)
      end
    end

    def stem(path) = Primitive.path_basename(path).b.delete_suffix(".rb").delete_suffix(".so")

    # The loaded features with the same file name. The index follows appends, and starts again after other changes.
    def entries_like(feature)
      unless Primitive.starts_identically?($LOADED_FEATURES, @indexed)
        @indexed = []
        @by_stem = {}
      end
      while @indexed.size < $LOADED_FEATURES.size
        entry = $LOADED_FEATURES[@indexed.size]
        @indexed << entry
        entry = Primitive.to_path(entry)
        (@by_stem[stem(entry)] ||= []) << entry
      end
      @by_stem[stem(feature)] || []
    end

    def recorded?(path) = entries_like(path).include?(path)

    def load_once(path)
      real = path.start_with?(BUILT_IN) ? path : File.realpath(path)
      return false if recorded?(path) || recorded?(@by_real_path[real] || real)

      if path.start_with?(BUILT_IN)
        Primitive.eval_core(Object, Primitive.library_source(path.delete_prefix(BUILT_IN))) if path.end_with?(".rb")
      elsif path.end_with?(".so")
        raise LoadError, "#{path} is a C extension, and truby does not have it"
      else
        Primitive.run_file(path, real, nil)
      end
      $LOADED_FEATURES << (@by_real_path[real] = path.freeze)
      ADAPTERS.each { |ending, adapter| require_feature(adapter) if path.end_with?(ending) }
      true
    end
  end
end

def Primitive.require_feature(feature) = Primitive::Features.require_feature(Primitive.to_path(feature))

def Primitive.cannot_load(path, reason = nil)
  error = LoadError.new("cannot load such file -- #{path}#{" (#{reason})" if reason}")
  error.instance_variable_set("@path", path)
  raise error
end

module Kernel
  module_function

  def require(feature) = Primitive.require_feature(feature)

  def require_relative(feature)
    path, absolute, = Primitive.caller_source
    if path.nil? || (absolute.nil? && (path == "-e" || path.start_with?("(eval")))
      Kernel.raise LoadError, "cannot infer basepath"
    end

    base = absolute || (FileTest.exist?(path) ? File.realpath(path) : path)
    Primitive.require_feature(File.absolute_path(feature, File.dirname(base)))
  end

  def load(name, wrap = false)
    name = Primitive.to_path(name)
    path = Primitive::Features.search(name) || Primitive::Features.loadable(name) or Primitive.cannot_load(name)
    path = name if name.start_with?("./", "../")
    Primitive.run_file(path, File.realpath(path), Module === wrap && !(Class === wrap) ? wrap : (Module.new if wrap))
    true
  end

  def __dir__
    path, absolute, = Primitive.caller_source
    return File.dirname(absolute) if absolute

    File.dirname(path) unless path.nil? || path.start_with?("(eval at ")
  end
end
