# An operand redefines the method and runs the same call again before the outer call is made.
def f(a, again) = a[g(again)]
def g(again)
  if again
    Array.class_eval { def [](i) = :patched }
    4.times { f([1], false) }
  end
  0
end
3.times { f([1], false) }
p f([1], true)
