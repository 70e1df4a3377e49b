# A block has taken apart instances of Array subclasses that are then collected.
def y(v) = yield(v)
def f(v) = y(v) { |a, b| a + b }
def warm = 3.times { f(Class.new(Array).new([1, 2])) }
warm
3.times { GC.start }
t = 0
vs = [[1, 2]]
5000.times { t += f(vs[0]) }
p t
