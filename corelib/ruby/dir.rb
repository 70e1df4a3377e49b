# Lists, makes, removes and enters folders. A closed Dir keeps `@fd` and has no `@stream`.
class Dir
  include Enumerable

  class << self
    def open(path, **options)
      directory = new(path, **options)
      return directory unless block_given?

      begin
        yield directory
      ensure
        directory.close
      end
    end

    def for_fd(fd) = __new_instance.__attach(Primitive.to_c_int(fd), nil, "fdopendir")

    def pwd
      bytes = Primitive.check(Primitive.sys_getcwd, "getcwd")
      encoding = Encoding.default_external
      encoding == Encoding::US_ASCII && !bytes.ascii_only? ? bytes : bytes.force_encoding(encoding)
    end
    alias getwd pwd
    alias __pwd pwd

    def home(user = nil)
      user = Primitive.to_str(user) unless user.nil?
      if user.nil? || user.empty?
        home = Primitive.sys_getenv("HOME") || Primitive.sys_user(Primitive.sys_getuid)&.at(5)
        raise ArgumentError, "couldn't find HOME for uid '#{Primitive.sys_getuid}'" unless home
      else
        home = Primitive.sys_user(user)&.at(5) or raise ArgumentError, "user #{user} doesn't exist"
      end
      home.force_encoding(Encoding.default_external)
    end

    def chdir(path = (absent = true))
      path = absent ? ENV["HOME"] || ENV["LOGDIR"] || raise(ArgumentError, "HOME/LOGDIR not set") : Primitive.to_path(path)
      enter = proc { Primitive.check(Primitive.sys_chdir(path), path, "dir_chdir0") }
      return Dir.__move(enter) unless block_given?

      origin = pwd
      Dir.__visit(enter, proc { Primitive.check(Primitive.sys_chdir(origin), origin, "dir_chdir0") }) { yield path }
    end

    def fchdir(fd, &block)
      fd = Primitive.to_c_int(fd)
      enter = proc { Primitive.check(Primitive.sys_fchdir(fd), "fchdir") }
      return Dir.__move(enter) unless block

      Dir.open(".") do |origin|
        Dir.__visit(enter, proc { Primitive.check(Primitive.sys_fchdir(origin.fileno), "fchdir") }, &block)
      end
    end

    def __move(enter, warns = true)
      raise "conflicting chdir during another chdir block" if @visitor && @visitor != Thread.current

      Primitive.warn("conflicting chdir during another chdir block") if @visitor && warns
      enter.call
    end

    def __visit(enter, leave)
      __move(enter, false)
      outer = @visitor
      begin
        @visitor = Thread.current
        yield
      ensure
        @visitor = outer
        leave.call
      end
    end

    def __on_path(path, function)
      path = Primitive.to_path(path)
      Primitive.check(yield(path), path, function)
    end

    def chroot(path) = __on_path(path, "dir_s_chroot") { |name| Primitive.sys_chroot(name) }

    def mkdir(path, mode = 0o777)
      __on_path(path, "dir_s_mkdir") { |name| Primitive.sys_mkdir(name, Primitive.to_c_int(mode)) }
    end

    def rmdir(path) = __on_path(path, "dir_s_rmdir") { |name| Primitive.sys_rmdir(name) }
    alias delete rmdir
    alias unlink rmdir

    def exist?(path) = FileTest.directory?(path)

    def empty?(path)
      path = Primitive.to_path(path)
      Primitive.stat!(path, "rb_dir_s_empty_p").directory? && Dir.open(path) { |directory| directory.children.empty? }
    end

    def entries(path, **) = Dir.open(path, **, &:to_a)

    def children(path, **) = Dir.open(path, **, &:children)

    def foreach(path, **, &block)
      block ? Dir.open(path, **) { |directory| directory.each(&block) && nil } : to_enum(:foreach, path, **)
    end

    def each_child(path, **, &block)
      block ? Dir.open(path, **) { |directory| directory.each_child(&block) && nil } : to_enum(:each_child, path, **)
    end
  end

  def initialize(path, encoding: nil)
    @encoding = encoding && Primitive.to_encoding(encoding)
    path = Primitive.to_path(path)
    fd = Primitive.with_descriptors { Primitive.sys_open(path, Primitive::O_DIRECTORY, 0) }
    __attach(Primitive.check(fd, path, "dir_initialize"), String.new(path), path)
  end

  def __attach(fd, path, detail)
    @stream = Primitive.check(Primitive.sys_fdopendir(fd), detail)
    @fd = fd
    @path = path
    self
  end

  def __stream
    @stream or raise IOError, @fd ? "closed directory" : "uninitialized Dir"
  end

  def path = @path&.dup
  alias to_path path

  def fileno = __stream && @fd

  def inspect = "#<#{Primitive.class_of(self)}:#{@path}>"

  def close
    stream = @stream
    @stream = nil
    Primitive.check(Primitive.sys_closedir(stream), "closedir") if stream
    nil
  end

  def read
    name = Primitive.sys_readdir(__stream)
    name && Primitive.external_text(name, @encoding || Encoding.default_external)
  end
  alias __read read

  def each
    return to_enum(:each) unless block_given?

    Primitive.sys_rewinddir(__stream)
    while (name = __read)
      yield name
    end
    self
  end
  alias __each each

  def each_child
    return to_enum(:each_child) unless block_given?

    __each { |name| yield name unless name.b == "." || name.b == ".." }
  end

  def children = [].tap { |names| each_child { |name| names << name } }

  def tell = Primitive.sys_telldir(__stream)
  alias pos tell

  def seek(position)
    Primitive.sys_seekdir(__stream, Primitive.to_long(position))
    self
  end

  def pos=(position)
    seek(position)
  end

  def rewind
    Primitive.sys_rewinddir(__stream)
    self
  end

  def chdir(&) = Dir.fchdir(fileno, &)
end
