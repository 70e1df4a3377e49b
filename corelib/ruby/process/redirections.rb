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
