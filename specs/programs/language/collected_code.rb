# Code that nothing can run any more lets go of what it refers to, and code that can still run or be named stays.
def survivors(count, &make)
  seen = ObjectSpace::WeakMap.new
  count.times { |round| seen[make.call(round)] = true }
  3.times { GC.start }
  seen.size < count / 4 ? :few : :many
end

p survivors(200) { Class.new { def value = 1 }.tap { |made| 20.times { made.new.value } } }
p survivors(200) { |round| (GC.start if round % 10 == 0) || eval("/x#{round}/") }
p survivors(200) { |round| eval("proc { 'x#{round}'.freeze }").call }
p survivors(200) { Object.new.tap { |object| class << object; def value = [1].map { 2 }; end; object.value } }
p survivors(40) { Module.new.tap { |made| made.module_eval("def self.run = 1500.times.sum { 1 }; run") } }

error = (eval("def gone = raise('kept')\ngone", nil, "first.rb") rescue $!)
place = eval("-> { caller_locations(0, 1).first }.call", nil, "second.rb")
method = Object.new.tap { |object| object.instance_eval("def value = [/a+/, 2**70, 'text']") }.method(:value)
holder = eval("local = 5; binding")
reader = Class.new { class_eval("attr_reader :name", "third.rb", 7) }.instance_method(:name)
fiber = Fiber.new { eval("total = 0; 3000.times { |i| total += i; Fiber.yield :paused if i == 2500 }; [total, 'end']") }
p fiber.resume
Object.send(:remove_method, :gone)
3.times do |round|
  100.times { eval("[/other#{round}/, 3**70, 'more']") }
  GC.start
end
p error.backtrace.first, place.to_s, method.call, holder.eval("local + 1"), reader.source_location, fiber.resume

# A method that removes itself goes on running, with its literals, while they are collected around it.
Object.class_eval(<<~RUBY)
  def vanishing(count)
    (1..count).sum do |index|
      Object.send(:remove_method, :vanishing) if index == 1500
      GC.start if index % 500 == 0
      "abc".size + [1.0e300].size
    end
  end
RUBY
p vanishing(3000)

# One call site meets ever new blocks, whose code may come to lie where that of an earlier one did.
def twice(value) = yield(value) + yield(value)
p((1..60).sum { |round| (GC.start if round % 6 == 0) || eval("40.times.sum { twice(1) { |x#{', y' * (round % 2)}| x + #{round} } }") })
