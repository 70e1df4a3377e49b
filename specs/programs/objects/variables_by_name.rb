# Sites that cache a class variable, or an instance variable named by an argument, see every later change.
def show
  p(Array.new(5) { yield }.last)
rescue NameError, RuntimeError => e
  p [e.class, e.message[/uninitialized|overtaken|frozen|not allowed/]]
end

module Late
  @@count = 100
end

class Base
  @own = 1
end

class Counter < Base
  def read = @@count
  def bump = @@count += 1
  def reset = @@count = 0
  def name_here = __method__
  alias other_name name_here
end

counter = Counter.new
show { counter.read }
show { counter.reset }
show { counter.bump }
Counter.class_variable_set(:@@count, 50)
show { counter.bump }
copy = Counter.dup.new
show { [copy.bump, counter.read] }
Base.class_variable_set(:@@count, 7)
show { counter.read }
p Base.instance_variables, Base.class_variables, Counter.remove_class_variable(:@@count)
show { counter.bump }
p Counter.class_variables(false), Base.class_variable_get(:@@count)
Base.freeze
show { counter.bump }
show { counter.read }
Counter.include(Late)
show { counter.read }
show { counter.other_name }

def get(object, name) = object.instance_variable_get(name)
def set(object, name, value) = object.instance_variable_set(name, value)

[counter, +"text", Counter, Base, 4, Object.new.freeze].product([:@own, "@other", :@@count, :own]) do |object, name|
  show { [get(object, name), set(object, name, 2), get(object, name)] }
end
counter.remove_instance_variable(:@own)
show { get(counter, :@own) }
