# Each NaN and each big Integer is one object of its own, also after a deoptimization.
def a(x, y) = [x / y] == [x / y]
def b(x, n)
  v = x; i = 0
  while i < n
    v = v + 1.0 if v < 0.0
    i += 1
  end
  [x].include?(v)
end
def c(x, y, z) = (v = x / y; w = v; puts "" if z == 1; [v] == [w])
def d(x, y) = (v = x + y; [v, v])
def e(x, y, z) = (v = x * y; w = v; _next = z + 1; v.equal?(w))
r = Hash.new(0)
nan = 0.0 / 0.0
5000.times { |i| r[[:a, a(0.0, 0.0)]] += 1; b(-2.0, 5); r[[:b, b(nan, 5)]] += 1; c(0.0, 0.0, 0); e(2**31, 2**31, 1) }
p r
p c(0.0, 0.0, 1), e(2**31, 2**31, 1.5)
