# A fiber that nothing refers to is collected, even if its stack was once that of a fiber which referred to another.
def abandon
  waiting = Fiber.new { loop { Fiber.yield 1 } }
  numbers = Enumerator.new { |out| 3.times { |index| out << index } }
  waiting.resume + numbers.next + Fiber.new { 1 }.resume
end

p(1000.times.sum { abandon })
GC.start
p ObjectSpace.each_object(Fiber).count < 500
