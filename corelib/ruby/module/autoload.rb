# What a constant waits for until its file has been loaded.
class Primitive::Autoload
  def initialize(path)
    @path = path
    @loader = nil
  end

  def path = @path.dup

  # Whether asking for the constant now would load the file.
  def pending? = !Primitive.same?(@loader, Thread.current) && (@loader || !Primitive.feature_provided?(@path))

  def load(holder, name)
    return if Primitive.same?(@loader, Thread.current)

    Thread.pass while @loader&.alive?
    return unless holder.__autoload_record(name, false) && pending?

    begin
      @loader = Thread.current
      was_loaded = Primitive.main.__send__(:require, @path)
    ensure
      @loader = nil
    end
    return unless holder.__autoload_record(name, false)

    holder.__forget_autoload(name)
    Primitive.warn_verbose("Expected #{@path} to define #{holder}::#{name} but it didn't") if was_loaded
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

  def __autoload(name) = __autoload_record(name, false).load(self, name)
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
