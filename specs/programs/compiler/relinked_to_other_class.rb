# An operand links the call to another class before the outer call is made.
def f(a, again) = a[g(again)]
def g(again)
  if again
    Array.class_eval { alias old []; def [](i) = old(i) }
    4.times { f("text", false) }
  end
  0
end
3.times { f([1], false) }
p f("abcdefghijklmnopqrstuvwxyz".dup, true)
