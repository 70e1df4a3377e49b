# A file's status. `@fields` is what the system gave when the object was made.
class File::Stat
  include Comparable

  def self.__of(fields) = __new_instance.__fill(fields)

  def initialize(path)
    path = Primitive.to_path(path)
    __fill(Primitive.check(Primitive.sys_stat(path), path, "rb_file_s_stat"))
  end

  def __fill(fields)
    @fields = fields
    self
  end

  def __field(index) = (@fields or raise TypeError, "uninitialized File::Stat")[index]
  def __time(index) = Time.at(__field(index), __field(index + 1), :nsec)
  def __major(device) = ((device >> 8) & 0xfff) | ((device >> 32) & 0xffff_f000)
  def __minor(device) = (device & 0xff) | ((device >> 12) & 0xffff_ff00)
  def __type = __field(0) >> 12

  def mode = __field(0)
  def nlink = __field(1)
  def uid = __field(2)
  def gid = __field(3)
  def blksize = __field(4)
  def dev = __field(5)
  def rdev = __field(6)
  def ino = __field(7)
  def size = __field(8)
  def blocks = __field(9)
  def atime = __time(10)
  def mtime = __time(12)
  def ctime = __time(14)
  def birthtime = __field(16) ? __time(16) : raise(NotImplementedError, "birthtime is unimplemented on this filesystem")
  def dev_major = __major(dev)
  def dev_minor = __minor(dev)
  def rdev_major = __major(rdev)
  def rdev_minor = __minor(rdev)

  def pipe? = __type == 1
  def chardev? = __type == 2
  def directory? = __type == 4
  def blockdev? = __type == 6
  def file? = __type == 8
  def symlink? = __type == 10
  def socket? = __type == 12

  def ftype
    names = { 1 => "fifo", 2 => "characterSpecial", 4 => "directory", 6 => "blockSpecial", 8 => "file",
              10 => "link", 12 => "socket" }
    String.new(names.fetch(__type, "unknown"), encoding: Encoding::US_ASCII)
  end

  def zero? = size == 0
  def size? = (size unless zero?)
  def setuid? = mode & 0o4000 != 0
  def setgid? = mode & 0o2000 != 0
  def sticky? = mode & 0o1000 != 0
  def owned? = uid == Primitive.sys_geteuid
  def grpowned? = __in_group?(Primitive.sys_getegid)
  def world_readable? = (mode & 0o777 if mode & 0o004 != 0)
  def world_writable? = (mode & 0o777 if mode & 0o002 != 0)

  def readable? = __permits?(4, Primitive.sys_geteuid, Primitive.sys_getegid)
  def writable? = __permits?(2, Primitive.sys_geteuid, Primitive.sys_getegid)
  def executable? = __permits?(1, Primitive.sys_geteuid, Primitive.sys_getegid)
  def readable_real? = __permits?(4, Primitive.sys_getuid, Primitive.sys_getgid)
  def writable_real? = __permits?(2, Primitive.sys_getuid, Primitive.sys_getgid)
  def executable_real? = __permits?(1, Primitive.sys_getuid, Primitive.sys_getgid)

  def __in_group?(group) = gid == group || Primitive.sys_getgroups.include?(gid)

  def __permits?(bit, user, group)
    return bit != 1 || mode & 0o111 != 0 if user == 0

    shift = uid == user ? 6 : (__in_group?(group) ? 3 : 0)
    mode & (bit << shift) != 0
  end

  def <=>(other) = (mtime <=> other.mtime if File::Stat === other)

  def inspect
    return "#<#{Primitive.class_of(self)}: uninitialized>" unless @fields

    shown = %i[dev ino mode nlink uid gid rdev size blksize blocks atime mtime ctime].map do |name|
      value = __send__(name)
      text = case name
             when :dev, :rdev then "0x#{value.to_s(16)}"
             when :mode then "0#{value.to_s(8)}"
             else value.inspect
             end
      "#{name}=#{text}"
    end
    "#<#{Primitive.class_of(self)} #{shown.join(', ')}>"
  end
end

# The status of a path or an IO, or a negated `errno`.
def Primitive.stat_fields(file)
  io = IO.try_convert(file) unless String === file
  io ? Primitive.sys_fstat(io.__fd) : Primitive.sys_stat(Primitive.to_path(file))
end

def Primitive.stat(file)
  fields = Primitive.stat_fields(file)
  File::Stat.__of(fields) if Array === fields
end

def Primitive.stat!(file, function)
  file = IO.try_convert(file) || Primitive.to_path(file)
  File::Stat.__of(Primitive.check(Primitive.stat_fields(file), String === file ? file : file.path, function))
end
