# A program to run, from the arguments of `spawn`, `system`, `exec` or `IO.popen`.
class Primitive::Command
  def self.shell_words
    %w[! . : alias bg break case cd command continue do done elif else esac eval exec exit export fc fg fi for
       getopts hash if in jobs read readonly return set shift then times trap type ulimit umask unalias unset until
       wait while]
  end

  def name = @name

  # `direct` says that a single word is a program's name, and not text for the shell.
  def initialize(arguments, direct: false, extra_options: nil)
    arguments = arguments.dup
    options = take_hash(arguments, -1) || {}
    changes = take_hash(arguments, 0) || {}
    Primitive.wrong_count(0, "1+") if arguments.empty?
    parse_words(arguments, direct)
    @steps = []
    @redirections = Primitive::Redirections.new
    options.merge(extra_options || {}).each { |key, value| apply(key, value) }
    @environment = environment(changes)
  end

  def redirect(target, source) = @redirections.add(target, source)

  def spawn
    Primitive.flush_standard_streams
    pid, problem = IO.pipe do |reader, writer|
      with_steps do |steps, spare|
        report = spare.call(writer.fileno)
        writer.close
        started = Primitive.check(Primitive.sys_spawn(program, @words, @environment, steps, report))
        @redirections.release
        [started, reader.binmode.read.unpack("q2").then { |error, index| error && failure(error, steps[index]) }]
      end
    end
    return pid unless problem

    Process.__record(Process::Status.wait(pid))
    raise problem
  end

  def exec
    Primitive.flush_standard_streams
    Primitive.check(Primitive.sys_eaccess(program, Primitive::X_OK), @name) unless @directory
    with_steps do |steps|
      error, index = Primitive.sys_exec(program, @words, @environment, steps)
      raise failure(error, steps[index])
    end
  end

  private

  def with_steps
    yield @steps + @redirections.steps, @redirections.method(:spare)
  ensure
    @redirections.release
  end

  def failure(error, step)
    SystemCallError.new(step.nil? ? @name : (step[0] == :chdir ? step[1] : step[0].name), -error)
  end

  def take_hash(arguments, index)
    hash = Hash.try_convert(arguments[index]) unless String === arguments[index] || Array === arguments[index]
    arguments.delete_at(index) if hash
    hash
  end

  def text(value) = Primitive.check_no_null_byte(Primitive.to_str(value))

  def parse_words(arguments, direct)
    first = arguments.shift
    pair = Array.try_convert(first)
    raise ArgumentError, "wrong first argument" if pair && pair.size != 2

    @name = Primitive.to_path(pair ? pair[0] : first)
    @words = [pair ? text(pair[1]) : @name, *arguments.map { |word| text(word) }]
    @file = @name
    return if pair || direct || !arguments.empty?

    @words = @name.b.split
    if needs_shell?
      @file = "/bin/sh"
      @words = ["sh", "-c", @name]
    else
      @file = @name = (@words[0] || "").dup.force_encoding(@name.encoding)
    end
  end

  def needs_shell?
    @name.b.count("*?{}[]<>()~&|$;'`\"\n#\\\\") > 0 || Primitive::Command.shell_words.include?(@words[0]) ||
      @words[0]&.split("/", 2)&.first&.include?("=")
  end

  def program
    return @file if @file.include?("/") || @file.empty?

    directories = (@search_path || ENV["PATH"] || "/usr/local/bin:/usr/bin:/bin").b.split(":", -1)
    paths = directories.map { |directory| "#{directory.empty? ? '.' : directory}/".b + @file.b }
    paths.find { |path| FileTest.file?(path) && FileTest.executable?(path) } || ""
  end

  def environment(changes)
    variables = @unset_others ? {} : Primitive.sys_environ.to_h
    changes.each do |name, value|
      name = text(name)
      raise ArgumentError, "environment name contains a equal : #{name}" if name.include?("=")

      variables[name.b] = value.nil? ? nil : text(value).b
      @search_path = variables["PATH"] if name == "PATH"
    end
    variables.compact.map { |name, value| name + "=" + value }
  end

  def apply(key, value)
    case key
    when :unsetenv_others then @unset_others = Primitive.to_flag(value || false, key)
    when :close_others then @steps << [:close_others] if Primitive.to_flag(value || false, key)
    when :chdir then @steps << [:chdir, @directory = Primitive.to_path(value)]
    when :umask then @steps << [:umask, Primitive.to_c_int(value)]
    when :uid then @steps << [:uid, Primitive.to_user(value)]
    when :gid then @steps.unshift([:gid, Primitive.to_group(value)])
    when :pgroup then join_group(value) if value
    when :in, :out, :err then redirect(key, value)
    when Symbol then limit(key, value)
    when String then raise ArgumentError, "wrong exec option"
    else redirect(key, value)
    end
  end

  def join_group(value)
    group = value == true ? 0 : Primitive.to_c_int(value)
    raise ArgumentError, "negative process group ID : #{group}" if group < 0

    @steps << [:pgroup, group]
  end

  def limit(key, value)
    raise ArgumentError, "wrong exec option symbol: #{key}" unless key.start_with?("rlimit_")
    raise ArgumentError, "wrong exec rlimit option: #{key}" unless Process.constants.include?(key.upcase)

    limits = (Array.try_convert(value) || [value]).map { |number| Primitive.to_int(number) }
    raise ArgumentError, "wrong exec rlimit option" unless limits.size.between?(1, 2)

    @steps << [:rlimit, Process.const_get(key.upcase), limits.first, limits.last]
  end
end
