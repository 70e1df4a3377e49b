# A fiber that nothing refers to is collected, even if its stack was once that of a fiber which referred to another.
def abandon
  waiting = Fiber.new { loop { Fiber.yield 1 } }
  numbers = Enumerator.new { |out| 3.times { |index| out << index } }
  waiting.resume + numbers.next + Fiber.new { 1 }.resume
end

p(1000.times.sum { abandon })

# Nor does a compiled frame that `eval` has looked at keep its own fiber alive, though it keeps its variables.
def evaluating(number)
  fiber = Fiber.new { own = [number]; eval("Fiber.yield own"); own.first }
  fiber.tap(&:resume)
end

kept = Array.new(3000) { |number| evaluating(number).then { |fiber| fiber if number % 100 == 99 } }.compact
3.times { GC.start }
p kept.sum(&:resume)
p ObjectSpace.each_object(Fiber).count < 500
