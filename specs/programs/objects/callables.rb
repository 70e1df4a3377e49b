# Methods and lambdas as blocks keep their arity, their keywords and their own `self`.
def add(left, right) = left + right
def scale(number, by: 1) = number * by

p({ 1 => 2, 3 => 4 }.map(&method(:add)))
p method(:add).to_proc.arity, method(:scale).to_proc.parameters
p((method(:scale) >> ->(number) { number + 1 }).call(2, by: 10))
p Object.new.instance_exec(5, &method(:add).curry[1])
p proc { :done }.curry.call

def early = lambda { |number| return number * 2 }.call(4) + 1
p Array.new(300) { early }.uniq

begin
  lambda(&proc {})
rescue ArgumentError => e
  puts e.message
end
