# Endless recursion raises SystemStackError, whatever it passes through and whichever stack it is on.
require_relative "../support/limits"

def object(parent = Object, &) = Class.new(parent, &).new
def plain(depth) = plain(depth + 1) + 1
def yielding = [1].each { yielding }
def splatting(*values) = splatting(*values)
def ensuring = begin ensuring ensure [1].map { it } end
def defaulting(value = defaulting) = value
def evaluating = eval("evaluating", binding, __FILE__, __LINE__)

RECURSIONS = {
  "a method" => -> { plain(0) },
  "a block" => -> { yielding },
  "a lambda" => -> { (again = -> { again.call }).call },
  "many arguments" => -> { splatting(*1..1000) },
  "ensure" => -> { ensuring },
  "a default value" => -> { defaulting },
  "eval" => -> { evaluating },
  "define_method" => -> { object { define_method(:a) { a } }.a },
  "send" => -> { object { def a = send(:public_send, :a) }.a },
  "a list of sends" => -> { send(*[:send] * 100_000, :plain, 0) },
  "Method#call" => -> { object { def a = method(:a).call }.a },
  "instance_eval" => -> { (again = proc { instance_eval(&again) }).call },
  "method_missing" => -> { object { def method_missing(*) = absent }.absent },
  "respond_to_missing?" => -> { object { def respond_to_missing?(*) = respond_to?(:absent) }.respond_to?(:absent) },
  "const_missing" => -> { Class.new { def self.const_missing(name) = const_get(name) }::Absent },
  "initialize" => -> { object { def initialize = self.class.new } },
  "initialize_copy" => -> { object { def initialize_copy(_) = dup }.dup },
  "inherited" => -> { Class.new(Class.new { def self.inherited(_) = Class.new(superclass) && Class.new(self) }) },
  "inspect" => -> { object { def inspect = [self.class.new].inspect }.inspect },
  "to_s" => -> { object { def to_s = "<#{self}>" }.to_s },
  "format" => -> { object { def to_s = format("%s", self) }.to_s },
  "to_ary" => -> { [object { def to_ary = [self.class.new] }].join },
  "to_int" => -> { object { def to_int = [1].first(self) }.to_int },
  "coerce" => -> { 1 + object { def coerce(_) = 1 + self } },
  "hash" => -> { object { def hash = { self => 1 }.hash }.hash },
  "<=>" => -> { object { def <=>(_) = [self, dup].sort }.then { it <=> 1 } },
  "marshal_dump" => -> { Marshal.dump(Endless.new) },
  "exception" => -> { raise(object { def exception = raise(self) }) },
  "a default proc" => -> { Hash.new { |hash, key| hash[key + 1] }[0] },
  "gsub" => -> { (again = proc { "a".gsub(/(a)/, &again) }).call },
  "an enumerator" => -> { (again = Enumerator.new { |out| again.each { out << it } }).to_a },
  "a primitive that calls itself" => -> { object { alias_method :==, :!= }.then { it == 1 } },
  "to_proc" => -> { object { def to_proc = tap(&self) }.to_proc },
  "catch" => -> { (again = proc { catch(&again) }).call },
  "composed procs" => -> { 1_000_000.times.inject(-> { it }) { |all, _| all >> :itself.to_proc }.call(1) },
  "lazy steps" => -> { 200_000.times.inject([1].lazy) { |all, _| all.map { it } }.first },
  "chained enumerators" => -> { 200_000.times.inject([1].each) { |all, _| all + [] }.first },
  "methods of methods" => -> { 1_000_000.times.inject(1.method(:abs)) { |all, _| all.method(:call) }.call }
}.freeze

class Endless
  def marshal_dump = Endless.new
end

RECURSIONS.each do |name, recursion|
  raises(name, SystemStackError, &recursion)
  raises("#{name} in a fiber", SystemStackError) { Fiber.new(&proc { recursion.call }).resume }
  raises("#{name} in a thread", SystemStackError) do
    Thread.report_on_exception = false
    Thread.new { recursion.call }.join
  end
end

raises("fibers in fibers", FiberError) { (again = proc { Fiber.new(&again).resume }).call }
raises("external enumerators", FiberError) { (again = proc { Enumerator.new(&again).next }).call }
raises("threads in threads", ThreadError) do
  Thread.report_on_exception = false
  (again = proc { Thread.new(&again).join }).call
end
