# Each operator at a warm call site, where an intrinsic answers, and through bind_call, where the primitive does.
INTEGERS = [0, 1, -1, 2, -7, 63, 64, 2**53, 2**53 + 1, 2**62 - 1, -2**62, 2**62].freeze
FLOATS = [0.0, -0.0, 0.49999999999999994, 0.5, -2.5, 2.0, 2.0**53, 2.0**62, -2.0**62, 1e-320, Float::INFINITY].freeze
NUMBERS = INTEGERS + FLOATS

def outcome
  yield.inspect
rescue ZeroDivisionError, FloatDomainError => e
  e.class.name
end

def check(name, lists)
  direct = eval("->(a, b = nil) { a.#{name}(#{"b" if lists.size == 2}) }")
  results = lists[0].product(*lists[1..]).map do |a, *rest|
    result = outcome { direct.call(a, *rest) }
    whole = outcome { a.class.instance_method(name).bind_call(a, *rest) }
    puts "#{a} #{name} #{rest}: #{result}, but #{whole}" unless result == whole
    result
  end
  puts "#{name}: #{results.join(" ").bytes.inject(0) { |digest, byte| (digest * 31 + byte) % 1_000_003 }}"
end

%i[+ - * / % == < <= > >= <=>].each { |name| check(name, [NUMBERS, NUMBERS]) }
%i[& | ^ div divmod].each { |name| check(name, [INTEGERS, INTEGERS]) }
%i[<< >> []].each { |name| check(name, [INTEGERS, [-64, -63, -1, 0, 1, 61, 62, 63, 64]]) }
check(:**, [NUMBERS, [0, 1, 2, 3, 61, 62, 64]])
check(:fdiv, [NUMBERS, [0, 3, -7, 0.0, 2.5]])
%i[-@ abs to_f to_i floor ceil round].each { |name| check(name, [NUMBERS]) }
