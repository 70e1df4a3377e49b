require "sweep"

Sweep.cases "call", {
  "plain" => "plain(i, 2)",
  "optional" => "optional(i) + optional(i, 3)",
  "keywords" => "keywords(a: i) + keywords(b: 1, a: i)",
  "rest" => "rest(i, 2, 3)",
  "splat" => "rest(*ints)",
  "short splat" => "a = [i, 2]; plain(*a)",
  "keyword rest" => "options(a: i, b: 2)",
  "double splat" => "h = { a: i, b: 2 }; keywords(**h)",
  "forwarding" => "forward(i, 2)",
  "delegation" => "delegate(a: i)",
  "yield" => "twice { |v| v + i }",
  "block passing" => "pass { |v| v + i }",
  "block.call" => "call_block { |v| v + i }",
  "recursion" => "fib(i & 7)",
  "super" => "CHILD.value(i)",
  "polymorphic" => "SHAPES[i % 3].area(i)",
  "megamorphic" => "SHAPES[i % 12].area(i)",
  "safe navigation" => "(i.odd? ? word : nil)&.size",
  "several results" => "a, b = two(i); a * b",
}, <<~'RUBY'
  def plain(a, b) = a + b
  def optional(a, b = 2) = a + b
  def keywords(a:, b: 2) = a + b
  def rest(*values) = values
  def options(**values) = values
  def forward(...) = plain(...)
  def delegate(*values, **named, &block) = keywords(*values, **named, &block)
  def twice = yield(1) + yield(2)
  def pass(&block) = twice(&block)
  def call_block(&block) = block.call(1)
  def fib(k) = k < 2 ? k : fib(k - 1) + fib(k - 2)
  def two(k) = [k, k + 1]
  class Parent; def value(k) = k + 1; end
  module Middle; def value(k) = super(k * 2); end
  class Child < Parent; include Middle; def value(k) = super + 1; end
  CHILD = Child.new
  SHAPES = Array.new(12) { |k| Class.new { class_eval "def area(side) = side * #{k}" }.new }
RUBY

Sweep.cases "control", {
  "while" => "t = k = 0; (t += k ^ i; k += 1) while k < n; t",
  "loop" => "t = k = 0; loop { break if (k += 1) > n; t += k ^ i }; t",
  "next" => "t = 0; ints.each { |v| next if v < i; t += v }; t",
  "break" => "ints.each { |v| break v if v > i }",
  "return from a block" => "ints.each { |v| return v if v > i }; nil",
  "case of integers" => "case i & 15 when 0 then 5 when 1, 2 then 7 when 3 then 1 when 9 then 4 when 12 then 8 else 0 end",
  "case of symbols" => "case symbol when :alpha then 1 when :gamma then 2 when :eta then 3 when :theta then 4 else 0 end",
  "case of strings" => 'case word when "alpha" then 1 when "zeta" then 2 when "eta" then 3 when "theta" then 4 else 0 end',
  "case of classes" => "case mixed when Integer then 1 when String then 2 when Array then 3 when Hash then 4 else 0 end",
  "case of ranges" => "case i when 0...100 then 1 when 100...500 then 2 else 3 end",
  "array pattern" => "case [i & 1, i, 3]; in [0, a, _] then a; in [1, *tail] then tail end",
  "hash pattern" => "case { kind: symbol, size: i }; in { kind: :alpha } then 0; in { size: Integer => s } then s end",
  "find pattern" => "ints in [*, ^i, *]",
  "alternative pattern" => "case mixed; in Integer | Float then 1; in [_] then 2; in nil then 3 else 4 end",
  "throw" => "catch(:done) { throw :done, i if i.odd?; 0 }",
  "ensure" => "begin; i + 1; ensure; @seen = i; end",
  "rescue of nothing" => "begin; 1000 / (i + 1); rescue ZeroDivisionError; 0; end",
  "raise" => "begin; raise ArgumentError, word; rescue ArgumentError => e; e.message; end",
  "raise of a subclass" => "begin; raise Failure.new(i); rescue Failure => e; e.code; end",
  "raise from the depths" => "begin; descend(10 + (i & 3)); rescue RuntimeError => e; e.message; end",
  "raise in the core" => "Integer(word) rescue i",
  "NoMethodError" => "begin; mixed.absent; rescue NoMethodError => e; e.name; end",
  "retry" => 'k = 0; begin; raise "again" if (k += 1) < 3; k + i; rescue RuntimeError; retry; end',
  "backtrace" => "begin; raise word; rescue RuntimeError => e; e.backtrace.empty?; end",
  "caller" => "caller(0, 1).size + i",
}, <<~'RUBY'
  class Failure < StandardError
    attr_reader :code
    def initialize(code) = (super("failed"); @code = code)
  end
  def descend(depth) = depth == 0 ? raise("bottom") : descend(depth - 1)
RUBY

Sweep.cases "variable", {
  "instance" => "@value = i; @value + 1",
  "memoized" => "(@memo ||= 7) + i",
  "class" => "@@total = i; @@total + 1",
  "global" => "$total = i; $total + 1",
  "constant" => "Float::DIG + LIMIT + i",
  "defined?" => "defined?(@absent) ? 0 : i",
  "swap" => "a, b = i, 2; a, b = b, a; a - b",
  "destructuring" => "a, (b, c), *d = i, [2, 3], 4, 5; a + b + c + d.size",
  "splat in a literal" => "[i, *ints]",
  "double splat in a literal" => "{ **table, i => 0 }",
}, <<~'RUBY'
  LIMIT = 9
RUBY
