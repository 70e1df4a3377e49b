# A command, or a fork, on the other end of a pipe.
class IO
  def self.popen(*arguments, **options, &)
    options = arguments.pop if options.empty? && arguments.size > 1 && Hash === arguments.last
    environment = Hash === arguments.first && arguments.size > 1 ? [arguments.shift] : []
    unless arguments.size.between?(1, 2)
      Primitive.wrong_count(arguments.size, "1..2")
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
