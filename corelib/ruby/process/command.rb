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
    raise ArgumentError, "wrong number of arguments (given 0, expected 1+)" if arguments.empty?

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

  def text(value)
    value = Primitive.to_str(value)
    Primitive.has_null_byte?(value) ? raise(ArgumentError, "string contains null byte") : value
  end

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

# What a child's descriptors are to be. Each source is first copied above every target, so their order cannot matter.
class Primitive::Redirections
  def initialize
    @sources = {}
    @opened = []
  end

  def add(targets, source)
    targets = (Array === targets ? targets : [targets]).map { |target| descriptor(target) }
    source = classify(source, targets)
    targets.each do |target|
      raise ArgumentError, "fd #{target} specified twice" if @sources.key?(target)

      @sources[target] = source
    end
  end

  def steps
    copies = Hash.new { |known, source| known[source] = copy(source) }.compare_by_identity
    steps = @sources.filter_map do |target, source|
      source[0] == :close ? [:close, target] : ([:redirect, copies[source], target] unless source[0] == :child)
    end
    steps += @sources.filter_map { |target, source| [:redirect, child_source(source[1]), target] if source[0] == :child }
    # Programs expect their standard streams to block.
    steps.each do |step, from, target|
      Primitive.set_nonblocking(from, false) if step == :redirect && target <= 2 && @opened.include?(from)
    end
  end

  # A copy of a descriptor that no redirection overwrites, open until `release`.
  def spare(fd)
    @opened << Primitive.check(Primitive.sys_fcntl(fd, Primitive::F_DUPFD_CLOEXEC, [2, *@sources.keys].max + 1))
    @opened.last
  end

  def release
    Primitive.sys_close(@opened.pop) until @opened.empty?
  end

  private

  def descriptor(value)
    case value
    when :in then 0
    when :out then 1
    when :err then 2
    when Integer then value < 0 ? raise(ArgumentError, "negative file descriptor") : value
    else
      io = IO.try_convert(value) or raise ArgumentError, "wrong exec redirect"
      raise ArgumentError, "duplex IO doesn't correspond to a fd" unless Primitive.same?(io.__writer, io)

      io.__settle
    end
  end

  def classify(source, targets)
    case source
    when :close then [:close]
    when :in, :out, :err, Integer, IO then [:parent, descriptor(source)]
    when Symbol then raise ArgumentError, "wrong exec redirect symbol: #{source}"
    when String then [:open, Primitive.to_path(source), (targets - [1, 2]).empty? ? "w" : "r", 0o644]
    when Array
      name, mode, permissions = source
      name == :child ? [:child, descriptor(mode)] : [:open, Primitive.to_path(name), mode, permissions || 0o644]
    else [:parent, descriptor(IO.try_convert(source) || raise(ArgumentError, "wrong exec redirect action"))]
    end
  end

  def copy(source)
    return spare(source[1]) if source[0] == :parent

    @opened << IO.sysopen(*source.drop(1))
    spare(@opened.last)
  end

  def child_source(fd)
    (@sources.size + 1).times do
      source = @sources[fd]
      return fd unless source && source[0] == :child

      fd = source[1]
    end
    raise ArgumentError, "cyclic child fd redirection from #{fd}"
  end
end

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

class IO
  def self.popen(*arguments, **options, &)
    options = arguments.pop if options.empty? && arguments.size > 1 && Hash === arguments.last
    environment = Hash === arguments.first && arguments.size > 1 ? [arguments.shift] : []
    unless arguments.size.between?(1, 2)
      raise ArgumentError, "wrong number of arguments (given #{arguments.size}, expected 1..2)"
    end

    own = %i[mode flags external_encoding internal_encoding encoding binmode textmode invalid undef replace fallback xml newline
             universal_newline crlf_newline cr_newline]
    mode = Primitive::Mode.new(arguments[1], nil, options.slice(*own))
    words = Array.try_convert(arguments[0])
    line = Primitive.to_str(arguments[0]) unless words
    unless line == "-"
      command = Primitive::Command.new(environment + (words || [line]), direct: words, extra_options: options.except(*own))
    end
    io = allocate.__connect(command, mode)
    return io unless block_given?
    return Primitive.closing(io, &) if io

    yield nil
    Primitive.flush_standard_streams
    Primitive.sys_exit(0)
  end

  # Starts the command, or forks if there is none. A forked child gets nil.
  def __connect(command, mode)
    output, child_output = Primitive.check(Primitive.with_descriptors { Primitive.sys_pipe }) if mode.readable?
    child_input, input = Primitive.check(Primitive.with_descriptors { Primitive.sys_pipe }) if mode.writable?
    theirs = { 0 => child_input, 1 => child_output }.compact
    begin
      theirs.each { |target, fd| command&.redirect(target, fd) }
      pid = command ? command.spawn : Process.fork
      __use_as_standard(theirs) unless pid
    ensure
      (theirs.values + (pid ? [] : [output, input].compact)).each { |fd| Primitive.sys_close(fd) }
    end
    pid && __own_pipes(pid, output, input, mode)
  end

  def __use_as_standard(descriptors)
    descriptors.each { |target, fd| Primitive.set_nonblocking(Primitive.sys_dup2(fd, target), false) }
    STDOUT.sync = true
  end

  def __own_pipes(pid, output, input, mode)
    __attach(output || input, mode.readable?, mode.writable?)
    @writer = IO.__new_instance.__attach(input, false, true).__configure(mode) if (@duplex = output && input)
    @pid = pid
    @sync = self.sync = true
    __configure(mode)
  end
end
