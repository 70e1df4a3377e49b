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

  def read(...) = File.read(__path, ...)
  def binread(...) = File.binread(__path, ...)
  def readlines(...) = File.readlines(__path, ...)
  def write(...) = File.write(__path, ...)
  def binwrite(...) = File.binwrite(__path, ...)
  def open(...) = File.open(__path, ...)
  def truncate(...) = File.truncate(__path, ...)
  def rename(...) = File.rename(__path, ...)
  def each_line(...) = File.foreach(__path, ...)
  def sysopen(...) = IO.sysopen(__path, ...)
  def expand_path(...) = __derive(File.expand_path(__path, ...))
  def realpath(...) = __derive(File.realpath(__path, ...))
  def realdirpath(...) = __derive(File.realdirpath(__path, ...))
  def readlink = __derive(File.readlink(__path))
  def make_link(old) = File.link(old, __path)
  def make_symlink(old) = File.symlink(old, __path)
  def chmod(mode) = File.chmod(mode, __path)
  def lchmod(mode) = File.lchmod(mode, __path)
  def chown(owner, group) = File.chown(owner, group, __path)
  def lchown(owner, group) = File.lchown(owner, group, __path)
  def utime(access, modification) = File.utime(access, modification, __path)
  def lutime(access, modification) = File.lutime(access, modification, __path)

  def stat = File.stat(__path)
  def lstat = File.lstat(__path)
  def ftype = File.ftype(__path)
  def atime = File.atime(__path)
  def birthtime = File.birthtime(__path)
  def ctime = File.ctime(__path)
  def mtime = File.mtime(__path)
  def size = File.size(__path)
  def size? = File.size?(__path)
  def zero? = File.zero?(__path)
  def exist? = File.exist?(__path)
  def file? = File.file?(__path)
  def directory? = File.directory?(__path)
  def symlink? = File.symlink?(__path)
  def pipe? = File.pipe?(__path)
  def socket? = File.socket?(__path)
  def blockdev? = File.blockdev?(__path)
  def chardev? = File.chardev?(__path)
  def setuid? = File.setuid?(__path)
  def setgid? = File.setgid?(__path)
  def sticky? = File.sticky?(__path)
  def owned? = File.owned?(__path)
  def grpowned? = File.grpowned?(__path)
  def readable? = File.readable?(__path)
  def readable_real? = File.readable_real?(__path)
  def world_readable? = File.world_readable?(__path)
  def writable? = File.writable?(__path)
  def writable_real? = File.writable_real?(__path)
  def world_writable? = File.world_writable?(__path)
  def executable? = File.executable?(__path)
  def executable_real? = File.executable_real?(__path)
  def empty? = directory? ? Dir.empty?(__path) : zero?

  def mountpoint?
    own = lstat
    above = parent.lstat
    own.dev != above.dev || own.ino == above.ino
  rescue Errno::ENOENT
    false
  end

  def mkdir(...) = Dir.mkdir(__path, ...)
  def rmdir = Dir.rmdir(__path)
  def opendir(&) = Dir.open(__path, &)
  def entries = Dir.entries(__path).map { |name| __derive(name) }
  def each_entry(&block) = block ? entries.each(&block) && nil : to_enum(:each_entry)
  def each_child(with_directory = true, &) = children(with_directory).each(&)

  def children(with_directory = true)
    Dir.children(__path).map { |name| __derive(with_directory && __path != "." ? File.join(__path, name) : name) }
  end

  def glob(pattern, flags = 0, &block)
    paths = Dir.glob(pattern, flags, base: __path).map { |path| self + path }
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

  def unlink = directory? && !symlink? ? rmdir : File.unlink(__path)
  alias delete unlink
end
