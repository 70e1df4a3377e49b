# A path as a String that the system can take.
def Primitive.to_path(path)
  path = Primitive.to_str(Primitive.responds?(path, :to_path) ? path.to_path : path) unless String === path
  unless path.encoding.ascii_compatible?
    raise Encoding::CompatibilityError, "incompatible character encoding: #{path.encoding}"
  end
  raise ArgumentError, "path name contains null byte" if Primitive.has_null_byte?(path)

  path
end

# Bytes from the system as text in `encoding`, converted to the default internal encoding where that can be done.
def Primitive.external_text(bytes, encoding = Encoding.default_external)
  return bytes if encoding == Encoding::US_ASCII && !bytes.ascii_only?

  bytes.force_encoding(encoding)
  Encoding.default_internal ? bytes.encode(Encoding.default_internal) : bytes
rescue EncodingError
  bytes
end

def Primitive.to_owner(id) = id.nil? ? -1 : Primitive.to_long(id)

class File
  SEPARATOR = Separator = Primitive.ascii_constant("/")
  ALT_SEPARATOR = nil
  PATH_SEPARATOR = Primitive.ascii_constant(":")

  def initialize(path, mode = nil, permissions = nil, **options)
    raise "reinitializing File" if @fd

    fd = Integer.try_convert(path) unless String === path || permissions
    fd ? __adopt(fd, mode, **options) : __open_path(Primitive.to_path(path), Primitive::Mode.new(mode, permissions, options))
  end

  def atime = stat.atime
  def mtime = stat.mtime
  def ctime = stat.ctime
  def birthtime = stat.birthtime
  def size = __settle && stat.size
  def lstat = __fd && @path && File.lstat(@path)
  def chmod(mode) = __check(Primitive.sys_fchmod(__fd, Primitive.to_c_int(mode)))
  def chown(owner, group) = __check(Primitive.sys_fchown(__fd, Primitive.to_owner(owner), Primitive.to_owner(group)))

  def truncate(length)
    length = Primitive.to_long(length)
    __prepare_write
    __check(Primitive.sys_ftruncate(__settle, length))
  end

  def flock(operation)
    operation = Primitive.to_c_int(operation)
    __settle
    Primitive.poll_until do
      result = Primitive.sys_flock(__fd, operation | LOCK_NB)
      next __check(result) unless result == -Primitive::EAGAIN
      return false if operation & LOCK_NB != 0
    end
  end

  class << self
    def stat(path) = Stat.new(path)

    def lstat(path)
      path = Primitive.to_path(path)
      Stat.__of(Primitive.check(Primitive.sys_lstat(path), path, "rb_file_s_lstat"))
    end

    def atime(file) = Primitive.stat!(file, "rb_file_s_atime").atime
    def mtime(file) = Primitive.stat!(file, "rb_file_s_mtime").mtime
    def ctime(file) = Primitive.stat!(file, "rb_file_s_ctime").ctime
    def birthtime(file) = Primitive.stat!(file, "rb_file_s_birthtime").birthtime
    def ftype(path) = lstat(path).ftype

    # Makes the system call for each path, and gives their number.
    def __for_each(paths)
      paths.map { |path| Primitive.to_path(path) }.each { |path| Primitive.check(yield(path), path, "apply2files") }.size
    end

    def delete(*paths) = __for_each(paths) { |path| Primitive.sys_unlink(path) }
    alias unlink delete

    def chmod(mode, *paths)
      mode = Primitive.to_c_int(mode)
      __for_each(paths) { |path| Primitive.sys_chmod(path, mode) }
    end

    def lchmod(mode, *paths)
      mode = Primitive.to_c_int(mode)
      __for_each(paths) { |path| Primitive.sys_lchmod(path, mode) }
    end

    def chown(owner, group, *paths)
      ids = [Primitive.to_owner(owner), Primitive.to_owner(group)]
      __for_each(paths) { |path| Primitive.sys_chown(path, *ids) }
    end

    def lchown(owner, group, *paths)
      ids = [Primitive.to_owner(owner), Primitive.to_owner(group)]
      __for_each(paths) { |path| Primitive.sys_lchown(path, *ids) }
    end

    def utime(access, modification, *paths) = __set_times([access, modification], paths, true)

    def lutime(access, modification, *paths) = __set_times([access, modification], paths, false)

    def __set_times(times, paths, follow)
      parts = times.all?(nil) ? [] : times.flat_map do |time|
        raise TypeError, "can't convert #{Primitive.class_of(time)} into time" unless Time === time || Numeric === time

        Time.at(time).then { |exact| [exact.to_i, exact.nsec] }
      end
      __for_each(paths) { |path| Primitive.sys_utimes(path, parts, follow) }
    end

    def __for_pair(from, to, name)
      from = Primitive.to_path(from)
      to = Primitive.to_path(to)
      result = yield from, to
      result < 0 ? Primitive.check(result, "(#{from}, #{to})", "rb_file_s_#{name}") : 0
    end

    def rename(from, to) = __for_pair(from, to, "rename") { |old, new| Primitive.sys_rename(old, new) }
    def link(from, to) = __for_pair(from, to, "link") { |old, new| Primitive.sys_link(old, new) }
    def symlink(from, to) = __for_pair(from, to, "symlink") { |old, new| Primitive.sys_symlink(old, new) }

    def readlink(path)
      path = Primitive.to_path(path)
      Primitive.check(Primitive.sys_readlink(path), path, "rb_readlink").force_encoding(Encoding.default_external)
    end

    def truncate(path, length)
      path = Primitive.to_path(path)
      Primitive.check(Primitive.sys_truncate(path, Primitive.to_long(length)), path, "rb_file_s_truncate")
    end

    def mkfifo(path, mode = 0o666)
      path = Primitive.to_path(path)
      Primitive.check(Primitive.sys_mkfifo(path, Primitive.to_c_int(mode)), path, "rb_file_s_mkfifo")
    end

    def umask(mask = (absent = true))
      return Primitive.sys_umask(Primitive.to_c_int(mask)) unless absent

      Primitive.sys_umask(0).tap { |present| Primitive.sys_umask(present) }
    end
  end
end
