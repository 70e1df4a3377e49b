# Thread: its settings and its variables. `[]` and its relatives belong to the fiber that the thread is running.
class Thread
  def name = @name
  def group = @group
  def priority = @priority
  def abort_on_exception = @abort_on_exception ? true : false
  def report_on_exception = @report_on_exception

  def name=(name)
    unless name.nil?
      name = Primitive.to_str(name)
      encoding = name.encoding
      Kernel.raise ArgumentError, "ASCII incompatible encoding (#{encoding})" unless encoding.ascii_compatible?

      Primitive.check_no_null_byte(name)
    end
    @name = name && name.dup.freeze
  end

  def priority=(priority)
    @priority = Primitive.to_long(priority).clamp(-3, 3)
  end

  def abort_on_exception=(value)
    @abort_on_exception = value
  end

  def report_on_exception=(value)
    @report_on_exception = value ? true : false
  end

  # Every thread runs on the process's first system thread.
  def native_thread_id = alive? ? Process.pid : nil

  def [](key) = __fiber.__locals[Primitive.to_sym(key)]
  def key?(key) = __fiber.__locals.key?(Primitive.to_sym(key))
  def keys = __fiber.__locals.keys

  def []=(key, value)
    __store(__fiber.__locals, Primitive.to_sym(key), value)
  end

  def fetch(key, default = (absent = true))
    Primitive.warn("block supersedes default value argument") if block_given? && !absent
    __fiber.__locals.fetch(Primitive.to_sym(key)) do
      next yield key if block_given?
      next default unless absent

      Kernel.raise KeyError.new("key not found: #{key.inspect}", receiver: self, key: key)
    end
  end

  def thread_variable_get(key) = __variables[Primitive.to_sym(key)]
  def thread_variable?(key) = __variables.key?(Primitive.to_sym(key))
  def thread_variables = __variables.keys

  def thread_variable_set(key, value)
    __store(__variables, Primitive.to_sym(key), value)
  end

  def __variables = @variables || Primitive.cache_field(self, :__variables, {})

  def __group=(group)
    Primitive.cache_field(self, :__group, group)
  end

  def __store(table, key, value)
    Kernel.raise FrozenError.new("can't modify frozen thread locals", receiver: self) if frozen?
    value.nil? ? table.delete(key) : table[key] = value
    value
  end
end
