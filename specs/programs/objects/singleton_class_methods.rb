# The singleton class of an object has the class methods of the object's class, and may get its own.
class Shape
  def self.sides = 3
end

first, second = Array.new(2) { Shape.new.singleton_class }
p first.sides, first.class, first.singleton_class?, first.is_a?(Shape.singleton_class)
def first.sides = super + 1
def Shape.corners = sides
second.extend(Comparable)
p [first, second, Shape].map { [_1.corners, _1.is_a?(Comparable)] }
p Shape.new.singleton_class.singleton_class.superclass, Shape.new.singleton_class.freeze.frozen?, Shape.singleton_class.frozen?
p Shape.new.singleton_class.singleton_methods(false).sort & [:other], first.singleton_methods(false)
