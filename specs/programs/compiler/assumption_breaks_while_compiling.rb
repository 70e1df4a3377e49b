# Compiling a method is what first allocates an object with no Kernel.
n = (ARGV[0] || 1000).to_i
class A; end
class B < BasicObject; end
K = A
def f(x) = [x.nil?, K.new]
eval("f(1);" * n)
Object.send(:remove_const, :K); K = B
b = f(1)[1]
p((f(b)[0] rescue $!.class))
