# What a stopped fiber holds survives collections, and an abandoned one leaves nothing behind.
fibers = Array.new(50) do |number|
  Fiber.new do
    text = "fiber #{number}"
    3.times { |round| Fiber.yield([text.dup, round]) }
    text
  end
end
3.times do
  fibers.each(&:resume)
  GC.start(full_mark: false)
  Array.new(200) { |i| i.to_s }
end
p fibers.map(&:resume).last(2)

200.times { Fiber.new { catch(:tag) { Fiber.yield } }.resume }
GC.start
Fiber.new do
  throw :tag
rescue UncaughtThrowError => e
  p e.tag
end.resume

begin
  raise "outside"
rescue RuntimeError
  inner = Fiber.new do
    p $!
    raise "inside"
  rescue RuntimeError
    Fiber.yield
    p $!
  end
  inner.resume
  p $!
  inner.resume
end

def descend = 1 + descend
Fiber.new do
  descend
rescue SystemStackError => e
  p e.class
end.resume

doomed = Fiber.new do
  Fiber.yield
ensure
  puts "cleaned up"
end
doomed.resume
p doomed.kill.alive?

numbers = Enumerator.produce(1) { |n| n * 2 }
p [numbers.next, numbers.peek, numbers.next], numbers.lazy.select(&:even?).map { |n| n + 1 }.first(3)
p %w[a b c].each_with_index.map { |letter, index| letter * index }, (1..6).each_cons(2).count { |x, y| x + y > 5 }

def return_through_fiber
  leave = proc { return :left }
  Fiber.new(&leave).resume
rescue LocalJumpError => e
  e.message
end
p return_through_fiber
