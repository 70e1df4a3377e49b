# A String that was given to send is collected before the site is compiled.
def ab = 1
def f(o, n) = o.send(n)
def warm = 2.times { f(self, Class.new(String).new("ab")) }
warm
3.times { GC.start }
t = 0
names = [:ab]
5000.times { t += f(self, names[0]) }
3.times { GC.start }
p t
