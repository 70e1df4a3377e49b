# Paths as values. Nothing here touches the file system.
class Pathname
  def initialize(path)
    path = path.to_path if !(String === path) && Primitive.responds?(path, :to_path)
    path = String.try_convert(path) or raise TypeError, "Pathname.new requires a String, #to_path or #to_str"
    raise Encoding::CompatibilityError, "incompatible character encoding: #{path.encoding}" unless path.encoding.ascii_compatible?
    raise ArgumentError, "pathname contains null byte" if Primitive.has_null_byte?(path)

    instance_variable_set(:@path, path.dup)
  end

  # Subclasses, Marshal and YAML count on a visible `@path`.
  attr_reader :path
  alias __path path
  protected :path

  def freeze = super.tap { __path.freeze }
  def __derive(path) = Primitive.class_of(self).new(path)
  def __names = __path.b.split("/").reject(&:empty?).each { |name| name.force_encoding(__path.encoding) }
  def __root = __path.byteslice(0, __path.bytesize - __path.b.sub(%r{\A/+}, "").bytesize)

  def to_s = __path.dup
  alias to_path to_s

  def inspect = "#<Pathname:#{__path}>"

  def ==(other) = Pathname === other && other.__path == __path
  alias === ==
  alias eql? ==

  def hash = __path.hash
  def <=>(other) = (__path.b.tr("/", "\0") <=> other.__path.b.tr("/", "\0") if Pathname === other)

  def absolute? = __path.start_with?("/")
  def relative? = !absolute?
  def root? = absolute? && __names.empty?

  def basename(...) = __derive(File.basename(__path, ...))
  def dirname = __derive(File.dirname(__path))
  def extname = File.extname(__path)
  def split = File.split(__path).map { |part| __derive(part) }
  def parent = self + ".."
  def sub_ext(extension) = __derive(__path.delete_suffix(extname) + extension)
  def sub(...) = __derive(__path.sub(...))
  def fnmatch(pattern, ...) = File.fnmatch(pattern, __path, ...)
  def fnmatch?(...) = fnmatch(...)

  def each_filename(&block) = block ? __names.each(&block) && nil : to_enum(:each_filename)

  def ascend
    return to_enum(:ascend) unless block_given?

    yield self unless __path.empty?
    path = __path
    (__names.size - (absolute? ? 0 : 1)).times { yield __derive(path = File.dirname(path)) }
    nil
  end

  def descend(&block) = block ? ascend.to_a.reverse_each(&block) && nil : to_enum(:descend)

  # With `keep_links`, `..` stays, as does whatever says that the last name is a directory.
  def cleanpath(keep_links = false)
    names = []
    __names.each do |name|
      next if name == "." || (name == ".." && names.empty? && absolute?)

      name == ".." && !keep_links && !names.empty? && names.last != ".." ? names.pop : names << name
    end
    return __derive(absolute? ? "/" : ".") if names.empty?

    ending = __names.last == "." ? "/." : ("/" if __path.end_with?("/")) if keep_links && names.last != ".."
    __derive("#{'/' if absolute?}#{names.join('/')}#{ending}")
  end

  # Leading `.` and `..` of the other path are resolved. All else is kept as it was written.
  def +(other)
    other = Pathname.new(other) unless Pathname === other
    return __derive(other.__path) if other.absolute?

    base = __path
    rest = other.__path
    until rest.empty? && !__ends_in_dot?(base)
      name, _, after = rest.partition(%r{/+})
      if name == "." then rest = after
      elsif __ends_in_dot?(base) then base = __without_last(base)
      elsif name != ".." || base.empty? || File.basename(base) == ".." then break
      else
        base = __without_last(base)
        rest = after
      end
    end
    return __derive(rest.empty? ? "." : rest) if base.empty?

    __derive(rest.empty? ? File.dirname("#{base}/.") : "#{base}#{'/' unless base.end_with?('/')}#{rest}")
  end
  alias / +

  def __ends_in_dot?(path) = File.basename(path) == "."
  def __without_last(path) = path.sub(%r{[^/]+/*\z}, "")

  def join(*paths)
    tail = paths.map { |path| Pathname === path ? path : Pathname.new(path) }.reverse.inject { |joined, path| path + joined }
    tail ? self + tail : self
  end

  def relative_path_from(base)
    base = (base.is_a?(Pathname) ? base : Pathname.new(base)).cleanpath
    target = cleanpath
    if target.absolute? != base.absolute?
      raise ArgumentError, "different prefix: #{target.__root.inspect} and #{base.to_s.inspect}"
    end

    down, up = [target, base].map { |path| path.__names - ["."] }
    shared = down.zip(up).take_while { |one, other| one == other }.size
    raise ArgumentError, "base_directory has ..: #{base.to_s.inspect}" if up.drop(shared).include?("..")

    steps = ([".."] * (up.size - shared)) + down.drop(shared)
    Pathname.new(steps.empty? ? "." : steps.join("/"))
  end
end

module Kernel
  module_function

  def Pathname(path) = Pathname === path ? path : Pathname.new(path)
end
