# The `self` of the top level stands in for Object.
class << Primitive.main
  def to_s = +"main"
  alias inspect to_s

  private

  def include(*modules) = Primitive.top_level_module.include(*modules)
  def define_method(*arguments, &) = Primitive.top_level_module.define_method(*arguments, &)
  def ruby2_keywords(*names) = Primitive.top_level_module.__send__(:ruby2_keywords, *names)
  def using(refiner) = Primitive.activate_refinements(self, refiner)
  def public(*names) = Primitive.top_level_module.__public(*names)
  def private(*names) = Primitive.top_level_module.__private(*names)
end
