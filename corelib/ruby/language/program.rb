# The life of the process. The command line provides `run_command`.

def Primitive.run_process = Primitive.run_program { Primitive.run_command }

def Primitive.enter_directories(directories)
  directories.each do |directory|
    Dir.chdir(directory)
  rescue SystemCallError
    abort "truby: Can't chdir to #{directory} (fatal)"
  end
end

def Primitive.prepend_load_paths(paths) = $LOAD_PATH.unshift(*paths.map { |path| File.expand_path(path) })

def Primitive.apply_encodings(external, internal)
  verbose = $VERBOSE
  $VERBOSE = nil
  Encoding.default_external = Primitive.encoding_option(external) if external
  Encoding.default_internal = Primitive.encoding_option(internal) if internal
ensure
  $VERBOSE = verbose
end

def Primitive.encoding_option(name)
  encoding = Encoding.list.find { |known| known.names.any? { |other| other.casecmp?(name) } }
  raise "unknown encoding name - #{name}" unless encoding
  raise "dummy encoding is not acceptable - #{name}" if encoding.dummy?

  encoding
end

# The script that `-S` means by a name.
def Primitive.search_script(name)
  return name if name.include?("/")

  folders = ENV.values_at("RUBYPATH", "PATH").compact.flat_map { |list| list.split(":") }
  found = folders.map { |folder| File.join(folder, name) }.select { |path| File.file?(path) }
  return found[0] if found[0] && (Primitive.ruby_script?(found[0]) || File.binread(found[0], 2) != "#!")

  # A version manager's shim is a shell script, which stands for a program beside the CRuby.
  installed = Primitive::Installation.current&.then { |ruby| File.join(ruby.config["bindir"], name) }
  unless installed || found[0] || File.exist?(name)
    raise LoadError, "No such file or directory -- #{name} (#{Primitive::Installation.advice})"
  end

  [installed, *found].find { |path| path && Primitive.ruby_script?(path) } || found[0] || name
end

# Whether a `#!` line near the start names ruby. RubyGems may put a few lines of shell before it.
def Primitive.ruby_script?(path)
  start = File.file?(path) && File.readable?(path) && File.binread(path, 1024)
  start && start.start_with?("#!") && start.lines.any? { |line| line.start_with?("#!") && line.include?("ruby") }
end

def Primitive.disable_gems = Primitive::Gems.disable

# The path is nil for standard input, which has been read to its end.
def Primitive.define_data(path, offset, encoding, rest)
  data = path ? File.open(path) : STDIN
  path ? data.seek(offset) : data.ungetbyte(rest)
  data.set_encoding(encoding)
  Object.const_set(:DATA, data)
end

# What `-n` and `-p` add.
def Primitive.define_line_editors
  Primitive.eval_core(Kernel, <<~RUBY)
    module_function

    def sub(...) = Primitive.set_last_line(Primitive.last_line.sub(...))
    def gsub(...) = Primitive.set_last_line(Primitive.last_line.gsub(...))
    def chomp(...) = Primitive.set_last_line(Primitive.last_line.chomp(...))
    def chop = Primitive.set_last_line(Primitive.last_line.chop)
  RUBY
end
