# What a Pathname asks of File and Dir.
class Pathname
  class << self
    def glob(*, **, &block)
      paths = Dir.glob(*, **).map { |path| new(path) }
      block ? paths.each(&block) && nil : paths
    end

    def pwd = new(Dir.pwd)
    alias getwd pwd
  end

  def read(...) = File.read(@path, ...)
  def binread(...) = File.binread(@path, ...)
  def readlines(...) = File.readlines(@path, ...)
  def write(...) = File.write(@path, ...)
  def binwrite(...) = File.binwrite(@path, ...)
  def open(...) = File.open(@path, ...)
  def truncate(...) = File.truncate(@path, ...)
  def rename(...) = File.rename(@path, ...)
  def each_line(...) = File.foreach(@path, ...)
  def sysopen(...) = IO.sysopen(@path, ...)
  def expand_path(...) = __derive(File.expand_path(@path, ...))
  def realpath(...) = __derive(File.realpath(@path, ...))
  def realdirpath(...) = __derive(File.realdirpath(@path, ...))
  def readlink = __derive(File.readlink(@path))
  def make_link(old) = File.link(old, @path)
  def make_symlink(old) = File.symlink(old, @path)
  def chmod(mode) = File.chmod(mode, @path)
  def lchmod(mode) = File.lchmod(mode, @path)
  def chown(owner, group) = File.chown(owner, group, @path)
  def lchown(owner, group) = File.lchown(owner, group, @path)
  def utime(access, modification) = File.utime(access, modification, @path)
  def lutime(access, modification) = File.lutime(access, modification, @path)

  def stat = File.stat(@path)
  def lstat = File.lstat(@path)
  def ftype = File.ftype(@path)
  def atime = File.atime(@path)
  def birthtime = File.birthtime(@path)
  def ctime = File.ctime(@path)
  def mtime = File.mtime(@path)
  def size = File.size(@path)
  def size? = File.size?(@path)
  def zero? = File.zero?(@path)
  def exist? = File.exist?(@path)
  def file? = File.file?(@path)
  def directory? = File.directory?(@path)
  def symlink? = File.symlink?(@path)
  def pipe? = File.pipe?(@path)
  def socket? = File.socket?(@path)
  def blockdev? = File.blockdev?(@path)
  def chardev? = File.chardev?(@path)
  def setuid? = File.setuid?(@path)
  def setgid? = File.setgid?(@path)
  def sticky? = File.sticky?(@path)
  def owned? = File.owned?(@path)
  def grpowned? = File.grpowned?(@path)
  def readable? = File.readable?(@path)
  def readable_real? = File.readable_real?(@path)
  def world_readable? = File.world_readable?(@path)
  def writable? = File.writable?(@path)
  def writable_real? = File.writable_real?(@path)
  def world_writable? = File.world_writable?(@path)
  def executable? = File.executable?(@path)
  def executable_real? = File.executable_real?(@path)
  def empty? = directory? ? Dir.empty?(@path) : zero?

  def mountpoint?
    own = lstat
    above = parent.lstat
    own.dev != above.dev || own.ino == above.ino
  rescue Errno::ENOENT
    false
  end

  def mkdir(...) = Dir.mkdir(@path, ...)
  def rmdir = Dir.rmdir(@path)
  def opendir(&) = Dir.open(@path, &)
  def entries = Dir.entries(@path).map { |name| __derive(name) }
  def each_entry(&block) = block ? entries.each(&block) && nil : to_enum(:each_entry)
  def each_child(with_directory = true, &) = children(with_directory).each(&)

  def children(with_directory = true)
    Dir.children(@path).map { |name| __derive(with_directory && @path != "." ? File.join(@path, name) : name) }
  end

  def glob(pattern, flags = 0, &block)
    paths = Dir.glob(pattern, flags, base: @path).map { |path| self + path }
    block ? paths.each(&block) && nil : paths
  end

  def mkpath(mode: nil)
    ascend.take_while { |path| !path.directory? }.reverse_each do |path|
      path.mkdir(mode || 0o777)
      path.chmod(mode) if mode
    rescue SystemCallError
      raise unless path.directory?
    end
    self
  end

  def unlink = directory? && !symlink? ? rmdir : File.unlink(@path)
  alias delete unlink
end
