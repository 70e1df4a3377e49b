# Finds the paths that match one pattern without braces. Paths are binary until they are found.
class Primitive::Glob
  def initialize(pattern, flags, base, sort)
    @flags = flags & ~File::FNM_CASEFOLD
    @base = base
    @sort = sort
    @encoding = pattern.encoding == Encoding::US_ASCII ? Encoding.default_external : pattern.encoding
    @segments = pattern.b.split("/", -1)
    @matchers = []
    @found = []
  end

  def paths
    if @segments.size > 1 && @segments[0].empty?
      @base = "".b
      search("/".b, 1, false)
    elsif !@segments.empty?
      search("".b, 0, false)
    end
    @found.each { |path| path.force_encoding(@encoding) }
  end

  private

  def last?(index) = index == @segments.size - 1

  def recursive?(index) = @segments[index] == "**" && !last?(index)

  def matcher(index)
    @matchers[index] ||= Primitive.glob_compile(@segments[index].dup.force_encoding(@encoding), @flags)
  end

  def matches?(index, name) = Primitive.glob_match?(matcher(index), name.dup.force_encoding(@encoding))

  # Matches the segments from `index` on inside `prefix`. Below a wildcard, `.` is not listed.
  def search(prefix, index, below_wildcard)
    return descend(prefix, index, below_wildcard) if recursive?(index)

    if (name = Primitive.glob_literal(matcher(index)))
      return search("#{prefix}#{name}/".b, index + 1, below_wildcard) unless last?(index)

      path = prefix + name
      @found << path if !path.empty? && Array === Primitive.sys_lstat(@base + path)
    else
      names(prefix, below_wildcard).each { |entry| accept(prefix, index, entry) if matches?(index, entry) }
    end
  end

  def accept(prefix, index, name)
    last?(index) ? @found << (prefix + name) : search("#{prefix}#{name}/".b, index + 1, true)
  end

  def descend(prefix, index, below_wildcard)
    index += 1 while recursive?(index + 1)
    literal = Primitive.glob_literal(matcher(index + 1))
    unlisted = ["", ".", ".."].include?(literal)
    if unlisted && prefix.empty? && literal.empty? && last?(index + 1)
      @found << "/".b if !@base.empty? && FileTest.directory?(@base)
    elsif unlisted
      search(prefix, index + 1, below_wildcard)
    end
    folders = []
    entries = names(prefix, below_wildcard || @flags & File::FNM_DOTMATCH == 0, folders)
    folders = folders.to_h { |name| [name, true] }
    entries.each do |name|
      accept(prefix, index + 1, name) if !unlisted && matches?(index + 1, name)
      descend("#{prefix}#{name}/".b, index, true) if folders[name] && enters?(prefix, name)
    end
  end

  def enters?(prefix, name)
    return false if name == "." || (name.start_with?(".") && @flags & File::FNM_DOTMATCH == 0)

    fields = Primitive.sys_lstat(@base + prefix + name)
    Array === fields && File::Stat.__of(fields).directory?
  end

  def names(prefix, below_wildcard, folders = [])
    path = @base + prefix
    fd = Primitive.with_descriptors { Primitive.sys_open(path.empty? ? "." : path, Primitive::O_DIRECTORY, 0) }
    return [] if fd < 0

    stream = Primitive.check(Primitive.sys_fdopendir(fd), path)
    names = []
    while (name = Primitive.sys_readdir(stream, folders))
      names << name unless name == ".." || (name == "." && below_wildcard)
    end
    Primitive.sys_closedir(stream)
    @sort ? names.sort! : names
  end
end

class Dir
  class << self
    def glob(patterns, positional_flags = 0, flags: positional_flags, base: nil, sort: true, &block)
      Primitive.to_flag(sort, :sort)
      flags = Primitive.to_c_int(flags)
      base = base.nil? ? "" : Primitive.to_path(base)
      base = base.empty? ? "".b : "#{base}/".b
      list = Array.try_convert(patterns)
      if String === patterns && Primitive.has_null_byte?(patterns) && patterns.encoding.ascii_compatible?
        raise ArgumentError, "nul-separated glob pattern is deprecated"
      end

      paths = (list || [patterns]).flat_map do |pattern|
        Primitive.glob_alternatives(Primitive.to_path(pattern), flags).flat_map do |one|
          Primitive::Glob.new(one, flags, base, sort).paths
        end
      end
      block ? paths.each(&block) && nil : paths
    end

    def [](*patterns, base: nil, sort: true) = glob(patterns.size == 1 ? patterns[0] : patterns, base:, sort:)
  end
end
