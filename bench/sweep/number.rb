require "sweep"

Sweep.cases "Integer", {
  "arithmetic" => "(i + 3) * (i - 7) / 5 % 11",
  "bits" => "(i << 5 ^ i >> 2) & 0xfff | 1",
  "[]" => "i[3]",
  "**" => "i**3",
  "pow" => "i.pow(65_537, 1_000_003)",
  "divmod" => "i.divmod(7)",
  "fdiv" => "i.fdiv(7)",
  "abs" => "(i - 500).abs",
  "predicates" => "i.even? || i.zero? || i.negative?",
  "<=>" => "i <=> 500",
  "clamp" => "i.clamp(100, 900)",
  "between?" => "i.between?(100, 900)",
  "gcd" => "i.gcd(360)",
  "lcm" => "i.lcm(12)",
  "sqrt" => "Integer.sqrt(i * 7919)",
  "bit_length" => "i.bit_length",
  "digits" => "(i * 7919).digits",
  "round" => "i.round(-1)",
  "ceildiv" => "i.ceildiv(7)",
  "chr" => "(i & 127).chr",
  "to_s" => "(i * 7919).to_s",
  "to_s(2)" => "i.to_s(2)",
  "Integer()" => "Integer(i.to_s)",
  "times" => "t = 0; n.times { |k| t += k ^ i }; t",
  "times.map" => "n.times.map { |k| k + i }",
  "upto" => "t = 0; 1.upto(n) { |k| t += k ^ i }; t",
  "downto" => "t = 0; n.downto(1) { |k| t += k ^ i }; t",
  "step" => "t = 0; 0.step(n, 2) { |k| t += k ^ i }; t",
  "64-bit hashing" => "((i + 0xcbf29ce484222325) * 0x100000001b3) & 0xffffffffffffffff",
  "big +" => "(1 << n * 16) + i",
  "big *" => "b = (1 << n * 16) - i; (b * b).bit_length",
  "big /" => "((1 << n * 16) + i) / 1_000_003 & 0xffff",
  "big to_s" => "((1 << n * 16) + i).to_s",
  "rand" => "rand(i + 1) <= i",
}

Sweep.cases "Float", {
  "arithmetic" => "(x + 1.5) * (x - i) / 3.0",
  "%" => "x % 7.0",
  "**" => "x**1.5",
  "divmod" => "x.divmod(3)",
  "comparison" => "x < i || x.nan?",
  "abs" => "(x - 100).abs",
  "to_i" => "x.to_i",
  "floor and ceil" => "x.floor + x.ceil",
  "round" => "x.round",
  "round(digits)" => "x.round(1)",
  "floor(digits)" => "x.floor(1)",
  "clamp" => "x.clamp(10.0, 200.0)",
  "to_s" => "x.to_s",
  "Float()" => 'Float("#{i}.25")',
  "step" => "t = x; 0.0.step(n, 0.5) { |v| t += v }; t",
  "Math.sqrt" => "Math.sqrt(x)",
  "Math.sin" => "Math.sin(x) + Math.cos(x)",
  "Math.log" => "Math.log(x) + Math.exp(-x)",
  "Math.hypot" => "Math.hypot(x, i) + Math.atan2(x, i)",
  "rand" => "rand < x + 1",
}

Sweep.cases "Rational", {
  "new" => "Rational(i, 12)",
  "arithmetic" => "Rational(i, 7) * 3r / 4 + 1",
  "comparison" => "Rational(i, 7) < 50",
  "round" => "Rational(i, 7).round",
  "to_f" => "Rational(i, 7).to_f",
}

Sweep.cases "Complex", {
  "arithmetic" => "z = Complex(x, 1.0); z * z + z",
  "abs" => "Complex(i, 4).abs",
}

Sweep.cases "Time", {
  "now" => "Time.now.to_i > i",
  "clock_gettime" => "Process.clock_gettime(Process::CLOCK_MONOTONIC) > -i",
  "at" => "Time.at(i * 86_400).utc.year",
  "utc" => "Time.utc(2020, 1 + i % 12, 1 + i % 28).wday",
  "arithmetic" => "(EPOCH + i) - EPOCH",
  "comparison" => "EPOCH + i > EPOCH",
  "strftime" => '(EPOCH + i).strftime("%Y-%m-%d %H:%M:%S")',
}, <<~'RUBY'
  EPOCH = Time.utc(2020, 1, 1)
RUBY
