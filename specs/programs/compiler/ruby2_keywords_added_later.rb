# ruby2_keywords applies to call sites that have already run.
class K
  def t(*a, **k) = [a, k]
  def m(*a) = t(*a)
end
def f = K.new.m(a: 1)
3.times { f }
K.send(:ruby2_keywords, :m)
p f
