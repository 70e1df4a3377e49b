# Which methods are called: those of every module that is there at start-up, but for `LEFT_OUT`. A new core method that
# a safe pool cannot keep from doing harm must be added to that list.
module Methods
  IDENTITY = %i[change_privilege eid= grant_privilege].freeze

  # By reason, then by module. A name stands for the instance method and the singleton method.
  LEFT_OUT = {
    "sends signals, or takes over the one that stops a call" => { Process => %i[kill], Kernel => %i[trap], Signal => %i[trap] },
    "spawns or forks" => { Kernel => %i[` exec fork spawn system], Process => %i[_fork daemon exec fork spawn], IO => %i[popen] },
    "ends the process" => { Kernel => %i[exit!], Process => %i[exit!], Thread => %i[exit] },
    "changes who the process is" => {
      Process => %i[egid= euid= gid= groups= initgroups setpgid setpgrp setproctitle setsid uid=],
      Process::Sys => %i[setegid seteuid setgid setregid setresgid setresuid setreuid setuid],
      Process::UID => IDENTITY, Process::GID => IDENTITY
    },
    "changes its priority or limits" => { Process => %i[maxgroups= setpriority setrlimit] },
    "leaves the scratch folder" => { Dir => %i[chdir chroot fchdir] },
    "searches the load path" => { Kernel => %i[gem load require require_relative], Binding => %i[irb] },
    "reads the system's list of users" => { Dir => %i[home], Process::UID => %i[from_name], Process::GID => %i[from_name] },
    "hands the system a raw request" => { IO => %i[ioctl], Kernel => %i[syscall] }
  }.freeze

  # These may rightly wait until they are interrupted.
  WAITING = {
    Kernel => %i[select sleep], IO => %i[select wait wait_priority], Thread => %i[join stop value],
    Thread::Mutex => %i[sleep], Thread::ConditionVariable => %i[wait],
    Thread::Queue => %i[deq pop shift], Thread::SizedQueue => %i[<< deq enq pop push shift]
  }.freeze

  # Objects that are not modules, but have methods of their own.
  OBJECTS = { ENV.singleton_class => "ENV", TOPLEVEL_BINDING.receiver.singleton_class => "TOPLEVEL_BINDING.receiver" }.freeze

  # The methods of these, and of the modules inside them, may change files or the state of the process.
  STATEFUL = /\A(?:ARGF|Dir|File|FileTest|GC|IO|Kernel|Pathname|Process|Thread|TracePoint|Warning)\b|\A(?:Encoding|ObjectSpace)\z/

  ON_FILES = [Dir, File, File::Stat, FileTest, IO, IO::Buffer, Pathname].freeze

  class << self
    # For each module, its instance and singleton methods, unbound.
    def by_module = [*MODULES, *OBJECTS.keys].to_h { [it, of(it)] }

    def label(listed) = OBJECTS.fetch(listed) { listed.name }
    def stateful?(listed) = OBJECTS.key?(listed) || STATEFUL.match?(listed.name)
    def uses_files?(listed, target) = ON_FILES.include?(listed) || %i[open test].include?(target.name)
    def waits?(listed, target) = WAITING[listed]&.include?(target.name)

    private

    def of(listed)
      left_out = LEFT_OUT.values.flat_map { it.fetch(listed, []) }
      [listed, listed.singleton_class].flat_map do |owner|
        names = owner.instance_methods(false) + owner.private_instance_methods(false)
        (names - left_out).sort.map { owner.instance_method(it) }
      end
    end

    def modules_in(outer, found)
      inner = outer.constants(false).sort.reject { outer.autoload?(it) }.map { outer.const_get(it) }.grep(Module)
      inner.each { modules_in(it, found) if found.add?(it) }
      found
    end
  end

  MODULES = modules_in(Object, Set[Isolation, self, ARGF.class]).drop(2).freeze
end
