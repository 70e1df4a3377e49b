# Adding up an Array. Exact numbers add exactly, and once a Float joins them its rounding errors are made up for.
class Array
  def sum(initial = 0, &block)
    total = size > 4 && !block && (Float === self[0] ? __float_sum(initial) : size > 8 && __integer_sum(initial))
    return total if total
    return __sum_from_float(initial, &block) if Float === initial

    total = initial
    is_real = Integer === total || Rational === total
    index = 0
    while index < size
      term = block_given? ? yield(self[index]) : self[index]
      index += 1
      if Integer === term && Integer === total
        total += term
      elsif is_real && Float === term
        return __sum_floats(total.to_f, term, index, &block)
      else
        is_real &&= Integer === term || Rational === term
        total = total.__send__(:+, term)
      end
    end
    total
  end

  # The exact terms before the first other one are added up apart from `total`, so that they are not rounded one by one.
  def __sum_from_float(total, &block)
    exact = nil
    index = 0
    while (has_term = index < size)
      term = block_given? ? yield(self[index]) : self[index]
      index += 1
      break unless Integer === term || Rational === term

      exact = exact ? exact + term : term
    end
    total += exact if exact
    return total unless has_term

    Float === term ? __sum_floats(total, term, index, &block) : __sum_objects(total.__send__(:+, term), index, &block)
  end

  # Kahan-Babuska summation of `term` and the elements from `index` on.
  def __sum_floats(total, term, index, &block)
    lost = 0.0
    while true
      rounded = total + term
      # Once the sum is infinite or NaN there is nothing to make up for.
      if rounded.abs < Float::INFINITY
        lost += total.abs >= term.abs ? (total - rounded) + term : (term - rounded) + total
      end
      total = rounded
      return total + lost if index >= size

      other = block_given? ? yield(self[index]) : self[index]
      index += 1
      if Float === other
        term = other
      elsif Integer === other || Rational === other
        term = other.to_f
      else
        return __sum_objects(total + other, index, &block)
      end
    end
  end

  def __sum_objects(total, index)
    while index < size
      total = total.__send__(:+, block_given? ? yield(self[index]) : self[index])
      index += 1
    end
    total
  end
end
