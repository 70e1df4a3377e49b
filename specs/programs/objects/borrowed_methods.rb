# A method of a core module works on an object that does not include the module.
class Bare < BasicObject
  def each = [3, 1, 2].each { yield it }
  def <=>(other) = 5 <=> other

  %i[map sort min first each_slice tally inject grep].each { define_method(it, ::Enumerable.instance_method(it)) }
end

bare = Bare.new
p bare.map { it * 2 }, bare.sort, bare.min(2), bare.first(2), bare.tally, bare.inject(:+), bare.grep(2..)
bare.each_slice(2) { p it }
p Enumerable.instance_method(:max_by).bind_call(bare) { -it }
p Comparable.instance_method(:clamp).bind_call(bare, 1, 3)
