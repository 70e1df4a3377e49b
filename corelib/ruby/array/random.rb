# Drawing elements of an Array at random. A seeded generator gives the draws that it gives in CRuby.
class Array
  def shuffle(random: Random) = __copy.__shuffle(random)

  def shuffle!(random: Random)
    Primitive.check_frozen(self)
    __shuffle(random)
  end

  def __shuffle(random)
    return Primitive.shuffle(random.__source, self) if Random === random || Primitive.same?(random, Random)

    count = index = size
    while index > 1
      other = __draw(random, index)
      raise "modified during shuffle" unless size == count

      index -= 1
      self[index], self[other] = self[other], self[index]
    end
    self
  end

  def __draw(random, limit)
    Primitive.same?(random, Random) ? Random.__below(limit) : Primitive.random_below(random, limit)
  end

  def sample(count = (no_count = true), random: Random)
    return self[size < 2 ? 0 : __draw(random, size)] if no_count

    count = Primitive.to_long(count)
    raise ArgumentError, "negative sample number" if count < 0

    total = size
    count = total if count > total
    draws = []
    draws << __draw(random, total - draws.size) while draws.size < count
    __drawn(draws, total)
  end
end
