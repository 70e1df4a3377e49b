# The order in which a module hears of changes, and the visibility that definitions get.
module Log
  def inherited(subclass) = (puts "inherited #{subclass}"; super)
  def method_added(name) = (puts "added #{name}"; super)
  def method_removed(name) = (puts "removed #{name}"; super)
  def method_undefined(name) = (puts "undefined #{name}"; super)
  def const_added(name) = puts("constant #{name}")
end

class Base
  extend Log
  VALUE = 1
  attr_accessor :size
  alias length size

  private

  attr_reader :secret
  define_method(:hidden) { 1 }
end

class Derived < Base
  public :secret
  undef size
  def extra = 1
  remove_method :extra
end

p Base.private_instance_methods(false).sort, Derived.instance_methods(false)
p Derived.new.secret, Derived.method_defined?(:size), Derived.method_defined?(:length)

tools = Module.new do
  module_function

  def twice(number) = number * 2
end
p tools.twice(4), tools.private_instance_methods
