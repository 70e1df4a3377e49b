# What a constant waits for until its file has been loaded.
#
# Other threads must not see a class whose file is half run. So while there are any, the record withholds the
# constant's value, in an Array, and gives it only to the thread that is loading.
class Primitive::Autoload
  def initialize(path)
    @path = path
    @lock = Thread::Mutex.new
    @loader = nil
    @withheld = nil
  end

  def path = @path.dup
  def loading? = @loader&.alive?
  def loading_here? = Primitive.same?(@loader, Thread.current)

  # Whether asking for the constant now would load the file, or wait for it.
  def pending?
    return false if loading_here? || Primitive::Features.loading_here?(@path)

    loading? || !Primitive::Features.provided?(@path)
  end

  def promising? = @withheld || pending?

  def withhold(value)
    @withheld = [value] if loading_here? && Thread.list.size > 1
  end

  def load(holder, name)
    return @withheld if loading_here?

    @lock.synchronize { load_once(holder, name) } unless Primitive::Features.loading_here?(@path)
    nil
  end

  def load_once(holder, name)
    return unless waits?(holder, name) && pending?

    was_loaded = require_file(holder, name)
    return unless waits?(holder, name)

    holder.__settle_autoload(name)
    Primitive.warn_verbose("Expected #{@path} to define #{holder}::#{name} but it didn't") if was_loaded
  end

  def waits?(holder, name) = Primitive.same?(holder.__autoload_record(name, false), self)

  def require_file(holder, name)
    @loader = Thread.current
    Primitive.main.__send__(:require, @path)
  ensure
    holder.__settle_autoload(name, @withheld[0]) if @withheld && waits?(holder, name)
    @loader = @withheld = nil
  end
end

class Module
  def autoload(name, path)
    name = Primitive.to_sym(name)
    path = File.path(path)
    raise ArgumentError, "empty file name" if path.empty?

    __register_autoload(name, Primitive::Autoload.new(path.dup.freeze))
  end

  def autoload?(name, inherit = true)
    record = __autoload_record(name, inherit)
    record.path if record&.pending?
  end

  def __autoload(name) = __autoload_record(name, false)&.load(self, name)
end

module Kernel
  module_function

  def autoload(name, path)
    holder = Primitive.calling_module
    holder = holder.superclass while holder.singleton_class?
    holder.autoload(name, path)
  end

  def autoload?(name, inherit = true) = Primitive.calling_module.autoload?(name, inherit)
end
