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

  def __draw(random, limit) = Primitive.random_below(Primitive.same?(random, Random) ? nil : random, limit)

  def sample(count = (no_count = true), random: Random)
    return self[size < 2 ? 0 : __draw(random, size)] if no_count

    count = Primitive.to_long(count)
    raise ArgumentError, "negative sample number" if count < 0

    total = size
    draws = Array.new([count, total].min) { |taken| __draw(random, total - taken) }
    (draws.size > 10 ? __by_swapping(draws) : __by_skipping(draws)).__map { |index| self[index] }
  end

  # Takes each draw as a rank among the positions not yet taken.
  def __by_skipping(draws)
    taken = []
    draws.__map do |index|
      rank = 0
      rank += 1 while rank < taken.size && taken[rank] <= index + rank
      taken.insert(rank, index + rank)
      index + rank
    end
  end

  # Takes each draw as one step of a shuffle of all positions, of which only the moved ones are kept. An Array keeps
  # them faster than a Hash, unless they are few.
  def __by_swapping(draws)
    moved = draws.size * 16 > size ? Array.new(size) : {}
    step = -1
    draws.__map do |draw|
      index = draw + (step += 1)
      chosen = moved[index] || index
      moved[index] = moved[step] || step
      chosen
    end
  end
end
