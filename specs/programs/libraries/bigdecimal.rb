require "bigdecimal"
require "bigdecimal/util"

numbers = %w[0 -0 1.5 -2.5 1234.5678 1e-20 7e30 NaN -Infinity].map(&:to_d)
numbers.each do |left|
  p [left.to_s("3F"), left.precision, left.scale, left.exponent, left.sign, left.to_f, left.round(2), left.frac, left._dump]
  %i[+ - * / % <=>].each do |operator|
    results = numbers.map do |right|
      left.public_send(operator, right)
    rescue ZeroDivisionError
      :by_zero
    end
    p results
  end
end
p(%i[up down half_up half_down half_even ceiling floor].map { |mode| %w[2.5 -2.5 0.01].map { |text| text.to_d.round(0, mode).to_i } })
p 0.1.to_d + 0.2, 1 - "0.25".to_d, (1 / 3r).to_d(5), "19.99".to_d**3, 2.to_d**-2, 2.to_d.power(0.5, 20), 2.to_d.sqrt(30)
p BigMath.log(2, 30), BigMath.exp(-10, 30), Marshal.load(Marshal.dump("1.25".to_d)), { 1.to_d => 1 }["1.0".to_d]
