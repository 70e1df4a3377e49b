# The working folder of every call, and the checks that the pool leads nowhere else: no value names a path outside the
# folder, and no number is a descriptor that the test does not own.
module Scratch
  FOLDER = File.join(File.realpath(ENV.fetch("TMPDIR", "/tmp")), "truby-odd-arguments-#{Process.pid}")
  LEADS_OUT = %r{\A[/~]|\.\.|[|\{]}n
  LARGEST_FILE = 1 << 24

  class << self
    def enter
      Dir.mkdir(FOLDER, 0o700)
      Dir.chdir(FOLDER) do
        reset
        yield
      ensure
        empty(FOLDER)
      end
      Dir.rmdir(FOLDER)
    end

    # Leaves a file, a folder and a looping link, under names that are in the pool.
    def reset
      raise "the working folder has changed" unless Dir.pwd == FOLDER

      File.umask(0o077)
      return if contents == @contents

      empty(FOLDER)
      File.binwrite("a", "a\né\xFF\n\nb")
      Dir.mkdir("A")
      File.symlink("a-é", "a-é")
      @contents = contents
    end

    def check(sources)
      @numbers = Set[]
      sources.each do |source|
        value = Pool.maker(source).call
        raise "#{source} leads out of the scratch folder" if parts(value).grep(String).any? { LEADS_OUT.match?(it.b) }

        # Only the methods that spawn look for descriptors inside a collection. A faulty conversion would keep the low bits.
        number = Kernel === value && convert(value, :to_int)
        @numbers << (number & 0xFFFF_FFFF) if number
      end
    end

    # In a child: gives up the standard streams for files of its own, which are then all that a number can reach.
    def confine
      ARGV.clear
      [$stdin, $stdout, $stderr].each { |stream| File.open("stream", "a+") { stream.reopen(it) } }
      File.unlink("stream")
      reached = @numbers.select { it > 2 && File.symlink?("/proc/self/fd/#{it}") }
      raise "the pool can reach the descriptors #{reached}" unless reached.empty?

      trap(:XFSZ, "IGNORE")
      Process.setrlimit(:FSIZE, LARGEST_FILE)
    end

    private

    def contents
      Dir.children(".", encoding: Encoding::BINARY).to_h { |name| [name, File.lstat(name).then { [it.mode, it.size] }] }
         .merge(inner: File.directory?("A") && File.readable?("A") && Dir.empty?("A"))
    end

    # The value, and all that the core's conversions can get out of it.
    def parts(value, found = Set[].compare_by_identity)
      return found unless Kernel === value && found.add?(value)

      inner = %i[to_path to_str to_ary to_hash].filter_map { convert(value, it) }
      inner.concat(value.to_a) if Array === value || Hash === value
      inner.concat(value.argv) if ARGF.class === value
      inner << value.name if Symbol === value
      inner.each { parts(it, found) }
      found
    end

    def convert(value, conversion)
      value.public_send(conversion) if value.respond_to?(conversion)
    rescue IOError, RangeError
      nil
    end

    def empty(folder)
      Dir.children(folder, encoding: Encoding::BINARY).each do |name|
        path = File.join(folder.b, name)
        next File.unlink(path) unless File.lstat(path).directory?

        File.chmod(0o700, path)
        empty(path)
        Dir.rmdir(path)
      end
    end
  end
end
