# Which methods are called. Nothing here may signal, spawn, exit, block, change the state of the process, or take a
# path or a descriptor: a class is left out unless it is listed, and so is a method of the classes that could.
module Methods
  # Every method of these, but those that are named.
  ALL_BUT = {
    Array => [], Hash => [], Set => [], Range => [], Struct => [], Data => [], Enumerable => [], Comparable => [],
    String => [], Symbol => [], Regexp => [], MatchData => [], Time => [], Marshal => [], Math => [],
    Numeric => [], Integer => [], Float => [], Rational => [], Complex => [],
    NilClass => [], TrueClass => [], FalseClass => [], BasicObject => [],
    Random => %i[srand], Random::Formatter => [],
    Encoding => %i[default_external= default_internal=], Encoding::Converter => [],
    Enumerator => [], Enumerator::Lazy => [], Enumerator::Chain => [], Enumerator::Product => [],
    Enumerator::ArithmeticSequence => [], Enumerator::Yielder => [], Enumerator::Generator => [],
    Proc => [], Method => [], UnboundMethod => [], Binding => %i[irb],
    Module => %i[autoload], Class => [], Refinement => [],
    ObjectSpace::WeakMap => [], ObjectSpace::WeakKeyMap => [],
    Fiber => %i[set_scheduler], ThreadGroup => [], Thread::Backtrace::Location => [],
    Thread::Mutex => %i[sleep], Thread::ConditionVariable => %i[wait],
    Thread::Queue => %i[pop shift deq], Thread::SizedQueue => %i[pop shift deq push << enq],
    TracePoint => %i[enable trace],
    IO::Buffer => %i[map read write pread pwrite]
  }.merge(
    [Exception, NameError, NoMethodError, KeyError, FrozenError, StopIteration, SystemExit, SignalException, Interrupt,
     SystemCallError, LocalJumpError, UncaughtThrowError, LoadError, SyntaxError, NoMatchingPatternKeyError,
     Encoding::InvalidByteSequenceError, Encoding::UndefinedConversionError].to_h { [it, []] }
  ).freeze

  # Only these instance methods. Those of IO act on an open scratch file, and those of Pathname on its text alone.
  ONLY = {
    Kernel => %i[
      Array Complex Float Hash Integer Pathname Rational String __callee__ __dir__ __method__ binding block_given? caller
      caller_locations catch eval fail format global_variables lambda local_variables loop proc raise rand sprintf throw
      !~ <=> === class clone define_singleton_method dup enum_for eql? extend freeze frozen? hash inspect instance_of?
      instance_variable_defined? instance_variable_get instance_variable_set instance_variables is_a? itself method
      methods nil? object_id private_methods protected_methods public_method public_methods public_send
      remove_instance_variable respond_to? respond_to_missing? send singleton_class singleton_method singleton_methods
      tap then to_s initialize_clone initialize_copy initialize_dup
    ],
    IO => %i[
      << advise binmode binmode? close close_read close_write closed? each_byte each_char each_codepoint each_line eof?
      external_encoding flush getbyte getc gets inspect internal_encoding lineno lineno= pos pos= pread print printf putc
      puts read read_nonblock readbyte readchar readline readlines readpartial rewind seek set_encoding
      set_encoding_by_bom sync= sysread sysseek syswrite timeout= ungetbyte ungetc write write_nonblock
    ],
    Pathname => %i[
      initialize + <=> == absolute? ascend basename cleanpath descend dirname each_filename extname fnmatch hash inspect
      join parent relative_path_from root? split sub sub_ext to_s
    ],
    Thread => %i[
      [] []= alive? backtrace backtrace_locations fetch inspect key? keys name name= status thread_variable?
      thread_variable_get thread_variable_set thread_variables pending_interrupt?
    ]
  }.freeze

  # Only these singleton methods. They are apart since `IO.write`, unlike `IO#write`, takes a path.
  ONLY_SINGLETON = {
    File => %i[absolute_path? basename dirname extname fnmatch join path split],
    Thread => %i[each_caller_location pending_interrupt?]
  }.freeze

  # For each listed module, its instance and singleton methods, unbound.
  def self.by_module = [ALL_BUT, ONLY, ONLY_SINGLETON].flat_map(&:keys).to_h { [it, of(it)] }

  def self.of(listed)
    { listed => ONLY, listed.singleton_class => ONLY_SINGLETON }.flat_map do |owner, allowed|
      names = owner.instance_methods(false) + owner.private_instance_methods(false)
      names = ALL_BUT.key?(listed) ? names - ALL_BUT[listed] : names & allowed.fetch(listed, [])
      names.sort.map { owner.instance_method(it) }
    end
  end
end
