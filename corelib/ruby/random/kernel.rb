# The default generator, as programs and the rest of the core use it.
module Kernel
  def rand(limit = nil)
    return Random.__fraction if NilClass === limit
    return Random.__in_range(limit) if Range === limit

    limit = Primitive.to_int(limit) unless Integer === limit
    limit == 0 ? Random.__fraction : Random.__below(limit.abs)
  end

  def srand(seed = (no_seed = true)) = no_seed ? Random.__srand : Random.__srand(seed)

  module_function :rand, :srand
end

# An Integer from 0 up to the positive `limit`, from whatever a program passed as `random:`, or nil for the default.
def Primitive.random_below(generator, limit)
  return Random.__below(limit) if NilClass === generator || Primitive.same?(generator, Random)
  return generator.__below(limit) if Random === generator
  return 0 if limit == 1

  number = Primitive.to_int(generator.rand(limit))
  raise RangeError, "random number too #{number < 0 ? "small" : "big"} #{number}" if number < 0 || number >= limit

  number
end
