require "bigdecimal"
require "bigdecimal/util"

def show
  p yield
rescue ArgumentError, TypeError, FloatDomainError, Math::DomainError => e
  p e.class
end

["1_000.50", " -.5e-3 ", "1.", "1e", "1__0", "1_", "1.5_", "1d2", "0e99999999999999999999", "1e99999999999999999999", "-Infinity"].each do |text|
  show { BigDecimal(text) }
  show { text.to_d }
end
["F", "+3F", " 2E", "F3", 4, 0].each { |format| show { BigDecimal("1234567.8901").to_s(format) } }
%w[1e3 -1.5e-3 123456789012345678901234567890e-5].each { |text| show { BigDecimal(text).then { |x| [x.to_s("F"), x.to_i, x.frac] } } }
show { [(0.1 + 0.2).to_d, (1 / 3.0).to_d, 2.675.to_d(3), BigDecimal("8449856723528.9013528").to_f] }
show { [BigDecimal(2).sqrt(0), BigDecimal(-3).remainder(1), BigDecimal("1e1000000000").add(1, 5)] }
show { [BigDecimal(3)**(2**100), BigDecimal(-1)**((2**100) + 1), BigDecimal("-0.5")**BigDecimal::INFINITY] }
show { BigDecimal(-2)**BigDecimal::INFINITY }
show { Object.new.extend(BigMath).instance_eval { log(exp(2, 30), 20) } }
[5, 1000].each { |limit| show { BigDecimal.save_limit { BigDecimal.limit(limit) && (BigDecimal(2) / 3) } } }
show { BigDecimal.save_exception_mode { BigDecimal.mode(BigDecimal::EXCEPTION_ZERODIVIDE, true) && (BigDecimal(1) / 0) } }

# Long numbers of either sign that end in zeros, or whose quotient is just past a tie.
long = BigDecimal("-#{"9" * 45}.5")
p long.round(0, :floor), long * 20, long.divmod(7), long <=> long - BigDecimal("1e-30")
p BigDecimal("-25000000000000000000001").div(10, 1), BigDecimal("-0.0001").round(2)
