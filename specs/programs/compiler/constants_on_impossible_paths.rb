# A site that has seen several shapes or no block is compiled with constants that fit only one of its paths.
class Spilled
  def initialize(count) = count.times { |index| instance_variable_set(:"@field#{index}", index) }
  def last = @field0
end

class Small < Spilled
  def initialize = (super(0); @field0 = 7)
end

def call_block = yield

KEPT = []
def mixed(other)
  small = Small.new
  KEPT[0] = small
  KEPT[1] = Small.new.freeze
  small.last + other.last + (call_block rescue 1)
end

spilled = Spilled.new(9)
p 3000.times.sum { mixed(spilled) }
