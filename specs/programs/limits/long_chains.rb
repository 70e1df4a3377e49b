# Chains that are long, but within the limits, give the right answers.
deep = 300.times.inject([:core]) { |inner, _| [inner] }
p deep.dig(*[0] * 301), deep.join

ring = [1]
ring << 200.times.inject(ring) { |inner, _| [inner] }
begin
  200.times.inject(ring) { |inner, _| [inner] }.join
rescue ArgumentError => error
  puts error.message
end

# Each String holds the one before it in an instance variable.
last = 2000.times.inject(nil) { |inner, index| index.to_s.tap { it.instance_variable_set(:@inner, inner) } }
GC.start
p Enumerator.produce(last) { it.instance_variable_get(:@inner) or raise StopIteration }.sum(&:to_i)

guards = Array.new(1500) { "return #{it * 2} if number == #{it}" }.join("\n")
Object.class_eval("def twice(number)\n#{guards}\nnil\nend", __FILE__, __LINE__)
p [0, 700, 1000, 1499, 1500].map { twice(it) }

locals = Array.new(300) { "local#{it} = #{it}" }.join("\n")
p binding.eval("#{locals}\n[local0, local63, local64, binding.eval('local299')]")
