# Comparing strings fills in their code range between two stores.
def f(s, t)
  s.setbyte(0, 97)
  same = s == t
  s.setbyte(1, 200)
  same
end
t = "ab".b
bad = 0
5000.times do |i|
  s = +"ab"
  s.setbyte(1, 200); s.setbyte(1, 98)
  f(s, i.odd? ? t : +"zz")
  bad += 1 if s.ascii_only?
end
p bad
