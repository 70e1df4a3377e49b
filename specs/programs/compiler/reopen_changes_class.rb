# IO#reopen changes the class of an object under a compiled frame.
HOOK = [proc {}]
def opaque = HOOK[0].method(:call).unbind.bind_call(HOOK[0])
def f(io) = (a = io.class; opaque; [a, io.class])
r, w = IO.pipe
3000.times { f(r) }
HOOK[0] = proc { r.reopen(File.open(__FILE__)) }
p f(r)
