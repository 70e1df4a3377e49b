# A refinement gains a method after the call site has run.
module R; refine(Integer) { def other = 1 }; end
using R
def f(a, b) = a + b
5.times { f(1, 2) }
module R; refine(Integer) { def +(o) = 42 }; end
using R
p f(1, 2)
