# The receivers, arguments and blocks. Each is the source of an expression, which makes a new object for every call.
# No String or Symbol here does harm as code or as the name of a method, and `Scratch.check` refuses a value that
# leads out of the working folder.
module Pool
  Pair = Struct.new(:a, :b)
  Point = Data.define(:a, :b)

  class Listing
    include Enumerable
    include Comparable

    def each(*) = [1, [2, 3], "a", nil].each { yield it }
    def <=>(_) = Pool.meddle && -1
  end

  class << self
    attr_writer :target, :meddling

    def meddle
      target, @target = @target, nil
      @meddling.call(target) if target
      true
    rescue StandardError
      true
    ensure
      @target = target
    end

    # An object with these methods, each of which changes the receiver of the call before it answers.
    def meddler(**answers)
      kind = (@meddlers ||= {})[answers] ||= Class.new do
        answers.each { |name, answer| define_method(name) { |*| Pool.meddle && answer.dup } }
      end
      kind.new
    end

    def file = opened(File.new("a", "r+"))
    def opened(resource) = resource.tap { (@opened ||= []) << it }

    def close_all
      @opened&.pop&.close until @opened.nil? || @opened.empty?
    rescue IOError, SystemCallError, FrozenError
      retry
    end

    def sleeper = @sleeper&.alive? ? @sleeper : @sleeper = Thread.new { sleep }
    def finished_thread = @finished_thread ||= Thread.new { 1 }.join
    def refinement = Module.new { refine(Class.new) { def a = 1 } }.refinements[0]
    def looped(container) = container.tap { it[0] = it }
    def maker(source) = (@makers ||= {})[source] ||= module_eval("-> { #{source} }", __FILE__, __LINE__)
  end

  MEDDLINGS = {
    "clear" => ->(it) { it.respond_to?(:clear) && !it.is_a?(IO::Buffer) ? it.clear : it.respond_to?(:free) ? it.free : it.close },
    "shrink" => ->(it) { it.is_a?(IO::Buffer) ? it.resize(1) : it.replace(it.is_a?(String) ? "é" : it.class.new) },
    # A full queue would rightly block.
    "grow" => ->(it) { it.size < (it.is_a?(Thread::SizedQueue) ? 0 : 900) && 99.times { |n| it.is_a?(Hash) ? it[it.size + n] = n : it << "é" } },
    "reinterpret" => ->(it) { it.is_a?(String) ? it.force_encoding("UTF-32LE") : it.compare_by_identity },
    "freeze" => :freeze.to_proc
  }.freeze

  # With these, a call may rightly run until it is interrupted.
  VAST = <<~'RUBY'.lines(chomp: true).freeze
    2**31
    -2**31 - 1
    2**32 + 1
    2**45
    2**62 - 1
    -2**62
    2**63 - 1
    -2**63
    2**64
    -2**200
    1e300
    5e-324
    Float::INFINITY
    -Float::INFINITY
    Float::NAN
    Rational(2**70, 3)
    (1..)
    (..1)
    (nil..nil)
    (-2**63..2**63 - 1)
    (2**62..2**64)
    (0.5..Float::INFINITY)
    ("a"..)
    1.step(by: 2)
    (2**62..).step(-2**62)
    [2**63 - 1, -2**63]
    Time.at(2**70)
  RUBY

  ARGUMENTS = (VAST + <<~'RUBY'.lines(chomp: true)).freeze
    nil
    true
    false
    0
    1
    2
    -1
    -3
    70
    -0.0
    1.5
    Rational(-1, 3)
    Complex(1, 2)
    :a
    :+
    :size
    :""
    :@a
    :U8
    +""
    +"a"
    "A".freeze
    +"a-é"
    +"é" * 80
    +"\xFF\xE2\x82"
    "\xFF\0".b
    +"\\1\\k<a>\\"
    +"%s%*d"
    +"UTF-16LE"
    "ab".encode("UTF-16LE")
    "abc".b.force_encoding("UTF-32BE")
    "\x82\xA0\x82".b.force_encoding("Shift_JIS")
    "a".b.force_encoding("UTF-7")
    Encoding::UTF_16
    Encoding::BINARY
    //
    /(?<a>.)\K|(b)/
    []
    [1, "a", nil].freeze
    [[1, 2], [3]]
    looped([])
    {}
    { a: 1, "é" => nil }
    looped({})
    Set[1]
    (0..-1)
    (3...1)
    ("a".."e")
    (-1..0).step(-1)
    Object.new
    BasicObject.new
    Class.new
    Module.new
    Class.allocate
    Range.allocate
    Regexp.allocate
    Time.allocate
    Enumerator.allocate
    Random.allocate
    Set.allocate
    RuntimeError.allocate
    IO::Buffer.allocate
    IO::Buffer.new(4)
    Time.at(0)
    file
    File.allocate
    File::Stat.allocate
    Pathname.new("A")
    meddler(to_path: +"a")
    +"r+"
    proc { meddle }
    1.method(:+)
    meddler(to_int: 2)
    meddler(to_int: 90, to_f: 0.5, to_r: 1r)
    meddler(to_str: +"é", to_s: +"é")
    meddler(to_ary: [1, 2], to_a: [1, 2])
    meddler(to_hash: { 1 => 2 })
    meddler(hash: 1, eql?: true, "==": true, "===": true, "<=>": 1, coerce: [1, 2], inspect: "a", rand: 0)
    meddler(to_int: nil, to_str: 1, to_ary: 1, to_a: 1, to_hash: 1, to_s: 1, inspect: 1, hash: "", coerce: [], to_proc: 1)
    Range.new(*Array.new(2) { meddler(to_int: 70, "<=>": 0) })
    Array.new(3) { meddler(to_int: 70, to_str: +"a", hash: 1, "==": false, "<=>": 1) }
    @target
  RUBY

  KEYWORDS = %i[
    by to step half exception freeze chomp capacity encoding buffer offset random in base timeout invalid undef replace
    fallback xml keyword_init receiver key cause highlight order size storage blocking partial_input
    mode flags binmode autoclose path external_encoding uplevel category target
  ].freeze

  # A method gets those of these that it can be bound to, and an allocated instance of its class.
  RECEIVERS = (VAST + <<~'RUBY'.lines(chomp: true)).freeze
    nil
    true
    false
    0
    -7
    2.5
    Rational(-1, 3)
    Complex(1, 2)
    Complex(Float::NAN, 0.0)
    :a
    :é
    "a".encode("UTF-16LE").to_sym
    +""
    +"ab c\n"
    "abc".freeze
    +"aé\n" * 40
    +"a\xFF\xE2\x82"
    "\xFF\0z".b
    "a\u{1F600}".encode("UTF-16LE")
    "\0\0\0az".b.force_encoding("UTF-32BE")
    "\x82\xA0\x82".b.force_encoding("Shift_JIS")
    "\xFE\xFF\0".b.force_encoding("UTF-16")
    []
    [3, 1, 2]
    [3, 1, 2].freeze
    [[1, 2], [3, nil], ["a", 1.5]]
    looped([])
    Array.new(4) { meddler(to_ary: [1], to_str: +"a", inspect: "a", hash: 1, eql?: false, "==": false, "<=>": 1) }
    {}
    { a: 1, "b" => [2], 3 => nil }
    { a: 1 }.freeze
    (1..20).to_h { [it, it] }
    Hash.new { meddle }.update(1 => 2).compare_by_identity
    Array.new(3) { [meddler(hash: 1, eql?: false), meddler("==": true, inspect: "a")] }.to_h
    Set[1, "a", Set[2]]
    Set[1].freeze
    (1..4)
    (1.0...2.5)
    ("a".."e")
    Pair.new(1, [2])
    Pair.new(1, 2).freeze
    Point.new(1, [2])
    Pair.allocate
    Point.allocate
    Listing.new
    /(?<a>é)|\b/
    Regexp.new("\xFF".b)
    /(?<a>é)(?<b>x)?/.match("aéb")
    Time.utc(2000, 2, 29)
    Time.at(-1.5, in: "-23:59")
    Random.new(1)
    Encoding::UTF_8
    Encoding::Converter.new("UTF-8", "ISO-8859-1")
    Encoding::Converter.new("UTF-16BE", "EUC-JP").tap { it.primitive_convert(+"\xD8\0\0", +"") }
    [1, 2].each
    Enumerator.new { it.yield(1, 2) }.tap(&:peek)
    [1, 2].lazy.map { it }
    [1].chain([2])
    Enumerator.product([1], [2, 3])
    1.step(9, 2)
    1.0.step(0.0, -0.5)
    Enumerator::Yielder.new { it }
    Enumerator::Generator.new { it << 1 }
    proc { |a, (b, c), *d, e: 1| [a, b, c, d, e] }
    ->(a, b = a) { b }
    :size.to_proc
    [].method(:first).to_proc
    [].method(:first)
    Pair.new.method(:a=)
    Listing.instance_method(:each)
    binding
    Object.new
    Object.new.freeze
    BasicObject.new
    Class.new { def a = 1 }
    Class.new.freeze
    Class.allocate
    Module.new { const_set(:A, 1) }
    Object.new.singleton_class
    refinement
    ObjectSpace::WeakMap.new.tap { it[1] = 2 }
    ObjectSpace::WeakKeyMap.new.tap { it["a"] = 2 }
    Fiber.new { Fiber.yield }
    Fiber.new { Fiber.yield }.tap(&:resume)
    Fiber.new { 1 }.tap(&:resume)
    finished_thread
    sleeper
    caller_locations(0, 1)[0]
    Thread::Mutex.new.lock
    Thread::SizedQueue.new(2) << 1
    TracePoint.new(:line) { 1 }
    IO::Buffer.new(16)
    IO::Buffer.new(16).slice(4, 8)
    IO::Buffer.new(16).then { |whole| whole.slice(4, 8).tap { whole.free } }
    IO::Buffer.for("abc")
    file
    file.tap(&:close)
    file.set_encoding("UTF-16LE:UTF-8")
    opened(File.new("a"))
    opened(Dir.new("A"))
    Dir.new("A").tap(&:close)
    File.stat("a")
    ARGF.class.new(+"a", +"A", +"é")
    Pathname.new("a")
    Pathname.new("A")
    Pathname.new("A/./é.rb")
    Process.times
    Process::Status.wait(2**30)
    Process.detach(2**30).join
    (raise "a" rescue $!)
    (nil.a(1) rescue $!)
    ("\xFF".encode("UTF-16LE") rescue $!)
    ("é".encode("US-ASCII") rescue $!)
    Errno::ENOENT.new
    Encoding::InvalidByteSequenceError.new
  RUBY

  # What a block returns, after it has meddled.
  ANSWERS = ["nil", "true", "-1", "+'é'", "[1, 2]", "@target", "BasicObject.new", "Float::NAN"].freeze
end
