# Copying an IO, and pointing one at another file.
class IO
  def initialize_copy(other)
    other = Primitive.to_io(other)
    return self if Primitive.same?(self, other)

    fd = Primitive.with_descriptors { Primitive.sys_fcntl(other.__settle, Primitive::F_DUPFD_CLOEXEC, 3) }
    __attach(Primitive.check(fd), false, false)
    __imitate(other)
    @writer = other.__writer.dup unless Primitive.same?(other.__writer, other)
    @waiters = nil
    self
  end

  def __settings
    [@readable, @writable, @path, @lineno, @sync, @pid, @binmode, @external, @internal, @newline, @conversion]
  end

  def __imitate(other)
    @readable, @writable, @path, @lineno, @sync, @pid, @binmode, @external, @internal, @newline, @conversion = other.__settings
    @reading = @buffering = false
    @terminal = @writable && Primitive.sys_isatty(@fd)
  end

  def reopen(target, mode = nil, **options)
    Primitive.check_frozen(self)
    other = IO.try_convert(target) if mode.nil? && options.empty?
    other ? __reopen_as(other) : __reopen_path(Primitive.to_path(target), mode, options)
    self
  end

  def __reopen_as(other)
    __settle
    other.__settle
    return if Primitive.same?(self, other)

    __check_standard_access(*other.__settings.first(2))
    __redirect(other.__fd)
    __imitate(other)
    Primitive.change_class(self, Primitive.class_of(other))
  end

  def __reopen_path(path, mode, options)
    mode = Primitive::Mode.new(mode, nil, options, __reopening_flags)
    return __open_path(path, mode) if @fd.nil? || @fd < 0

    __check_standard_access(mode.readable?, mode.writable?)
    __settle
    fd = Primitive.open_descriptor(path, mode.flags, nil)
    __redirect(fd)
    Primitive.sys_close(fd)
    @readable = mode.readable?
    @writable = mode.writable?
    @path = String.new(path)
    @reading = @buffering = @terminal = false
    __configure(mode) if mode.given? || !options.empty?
  end

  def __reopening_flags
    return RDONLY unless @writable

    appends = @fd >= 0 && Primitive.sys_fcntl(@fd, Primitive::F_GETFL, 0) & APPEND != 0
    (@readable ? RDWR : WRONLY) | (appends ? APPEND | CREAT : 0) | (appends || @readable ? 0 : CREAT | TRUNC)
  end

  def __check_standard_access(readable, writable)
    return unless @fd <= 2 && (@fd == 0 ? !readable : !writable)

    from, to = @fd == 0 ? %w[r w] : %w[w r]
    raise ArgumentError, "#{@path} can't change access mode from \"#{from}\" to \"#{to}\""
  end

  def __redirect(fd)
    return if fd == @fd

    __check(Primitive.sys_dup2(fd, @fd))
    Primitive.sys_fcntl(@fd, Primitive::F_SETFD, Primitive::FD_CLOEXEC) if @fd > 2
    Primitive.stream_skip(@stream, Primitive.stream_available(@stream))
    Primitive.stream_is_file(@stream, false)
  end
end
