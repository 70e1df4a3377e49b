# Where a Float's text turns scientific, and how digits near a half are rounded.
p [1e14, 1e15, 1e15 + 0.5, 1e16, 0.0001, 0.00001, 5e-324, -1.5e300]
[0.15, 0.25, 0.35, 2.675, 5.015, 5.025, 1.005, 9.995, 0.005, 1234567.895, 1e23].each do |x|
  puts format("%.1f %.2f %.2e %.3g %.20f %.1a", x, x, x, x, x, x)
  p [x.round(1), x.round(2), x.round(2, half: :even), x.round(2, half: :down), x.floor(2), x.ceil(2), x.round(16)]
end
puts format("%.25f %08.2f %.2f", Rational(1, 3), Rational(-1, 300), 10**25)
p format("%.70000f", 0.1).size, format("%.70000e", 0.1).size
