require "sweep"

Sweep.cases "Object", {
  "new" => "Point.new(i, 2).x",
  "new that escapes" => "(@kept = Point.new(i, 2)).x",
  "attribute" => "o = ORIGIN; o.x = i; o.x + o.y",
  "dup" => "ORIGIN.dup.y + i",
  "clone" => "ORIGIN.clone.y + i",
  "freeze" => "Point.new(i, 2).freeze.frozen?",
  "tap and then" => "i.tap { |v| @seen = v }.then { |v| v + 1 }",
  "is_a?" => "mixed.is_a?(Numeric)",
  "instance_of?" => "mixed.instance_of?(String)",
  "nil?" => "mixed.nil?",
  "==" => "mixed == i",
  "class.name" => "mixed.class.name",
  "to_s" => "mixed.to_s",
  "inspect" => "mixed.inspect",
  "object_id" => "ORIGIN.object_id == -i",
  "as a hash key" => "{ Point.new(i, 2) => 1 }[Point.new(i, 2)]",
  "Comparable" => "Point.new(i, 2) < Point.new(500, 2)",
  "Comparable max" => "ints.map { |v| Point.new(v ^ i, 0) }.max.x",
  "Comparable sort" => "ints.map { |v| Point.new(v ^ i, 0) }.sort[1].x",
  "Marshal" => "Marshal.load(Marshal.dump([i, words]))",
  "respond_to?" => "mixed.respond_to?(:each)",
  "send" => "ORIGIN.send(:plus, i)",
  "send by a varying name" => "i.send(i.odd? ? :succ : :pred)",
  "public_send" => "ORIGIN.public_send(:plus, i)",
  "method_missing" => "ORIGIN.absent(i)",
  "define_method" => "ORIGIN.doubled(i)",
  "instance_variable_get" => "ORIGIN.instance_variable_get(:@y) + i",
  "instance_variable_set" => "ORIGIN.instance_variable_set(:@x, i)",
  "instance_variables" => "ORIGIN.instance_variables",
  "instance_eval" => "ORIGIN.instance_eval { @y + i }",
  "instance_exec" => "ORIGIN.instance_exec(i) { |v| @y + v }",
  "const_get" => "Point.const_get(:LIMIT) + i",
  "method_defined?" => "Point.method_defined?(symbol)",
  "ancestors" => "mixed.class.ancestors.include?(Comparable)",
  "extend" => "Point.new(i, 2).extend(Enumerable).x",
  "singleton method" => "o = Object.new; o.define_singleton_method(:value) { i }; o.value",
  "Class.new" => "Class.new(Point).new(i, 2).x",
  "eval" => 'eval("i + 1")',
  "binding" => "binding.local_variable_get(:i)",
  "default inspect" => "ORIGIN.inspect.size > i",
  "instance_variable_get by a string" => 'ORIGIN.instance_variable_get("@#{symbol}")',
  "instance_variable_defined?" => "ORIGIN.instance_variable_defined?(:@y)",
  "send by a string" => 'ORIGIN.send("plus", i)',
  "instance_methods" => "Point.instance_methods(false).size + i",
  "public_methods" => "ORIGIN.public_methods.include?(symbol)",
  "instance_method" => "Point.instance_method(:plus).parameters",
  "singleton_class" => "Object.new.singleton_class.frozen?",
  "const_defined?" => "Point.const_defined?(:LIMIT)",
  "const_get by a path" => 'Object.const_get("Float::DIG") + i',
  "Module#<" => "mixed.class < Comparable",
  "Module.new" => "Module.new { attr_accessor :a; def b = 1 }.name",
  "class_eval of text" => 'Class.new.class_eval("def value = #{i}")',
  "Struct.new" => "Struct.new(:a, :b).new(i, 2).a",
  "__method__" => "__method__",
  "caller_locations" => "caller_locations(0, 1)[0].lineno > 0",
  "WeakMap" => "(@map ||= ObjectSpace::WeakMap.new)[word] = word",
  "detailed_message" => "RuntimeError.new(word).detailed_message",
  "Marshal of objects" => "Marshal.load(Marshal.dump(ints.map { |v| Sweep::List.new([v, word]) })).size",
  "Marshal of a Hash" => "Marshal.load(Marshal.dump(index))",
}, <<~'RUBY'
  class Point
    include Comparable
    LIMIT = 9
    attr_accessor :x, :y
    def initialize(x, y) = (@x, @y = x, y)
    def plus(value) = @y + value
    def <=>(other) = x <=> other.x
    def hash = [x, y].hash
    def eql?(other) = x == other.x && y == other.y
    def method_missing(name, *arguments) = name == :absent ? plus(*arguments) : super
    define_method(:doubled) { |value| value * @y }
  end
  ORIGIN = Point.new(0, 2)
RUBY

Sweep.cases "Struct", {
  "new" => "(@kept = Pair.new(i, 2)).left",
  "new with keywords" => "Pair.new(left: i, right: 2).left",
  "accessors" => "s = PAIR; s.left = i; s.left + s.right",
  "[]" => "PAIR[:right] + PAIR[1] + i",
  "==" => "Pair.new(i, 2) == Pair.new(67, 2)",
  "hash" => "Pair.new(i, 2).hash == i",
  "to_a" => "Pair.new(i, 2).to_a",
  "to_h" => "Pair.new(i, 2).to_h",
  "dup" => "PAIR.dup.left + i",
  "each_pair" => "t = i; PAIR.each_pair { |_, v| t += v }; t",
  "as a hash key" => "ints.map { |v| Pair.new(v & i, 2) }.tally.size",
  "inspect" => "Pair.new(i, word).inspect.end_with?(word)",
}, <<~'RUBY'
  Pair = Struct.new(:left, :right)
  PAIR = Pair.new(1, 2)
RUBY

Sweep.cases "Data", {
  "new" => "(@kept = Size.new(i, 2)).width",
  "new with keywords" => "Size.new(width: i, height: 2).width",
  "with" => "SIZE.with(width: i).width",
  "==" => "Size.new(i, 2) == SIZE",
  "to_h" => "Size.new(i, 2).to_h",
  "pattern" => "case Size.new(i, 2); in { width: 0 } then 0; in { width:, height: } then width * height end",
}, <<~'RUBY'
  Size = Data.define(:width, :height)
  SIZE = Size.new(67, 2)
RUBY

Sweep.cases "Proc", {
  "call" => "ADD.call(i, 2)",
  "closure" => "(@kept = ->(v) { v + i }).call(2)",
  "proc" => "proc { |a, b| a + b }.call([i, 2])",
  "curry" => "ADD.curry[i][2]",
  ">>" => "(DOUBLE >> DOUBLE).call(i)",
  "as a block" => "ints.map(&DOUBLE)",
  "Method#call" => "i.method(:+).call(2)",
  "Method as a block" => "ints.map(&i.method(:+))",
  "bind_call" => "PLUS.bind_call(i, 2)",
  "arity" => "ADD.arity + i",
}, <<~'RUBY'
  ADD = ->(a, b) { a + b }
  DOUBLE = ->(v) { v * 2 }
  PLUS = Integer.instance_method(:+)
RUBY
