# Enumerable: the methods that boil a collection down to one value.
module Enumerable
  def inject(first = (no_first = true), second = (no_second = true))
    unless no_second
      Primitive.warn_verbose("given block not used") if block_given?
      return __inject_operator(first, true, second)
    end
    unless block_given?
      Primitive.wrong_count(0, "1..2") if no_first
      return __inject_operator(nil, false, first)
    end

    result = no_first ? nil : first
    __each_element do |element|
      if no_first
        no_first = false
        result = element
      else
        result = yield result, element
      end
    end
    result
  end
  alias reduce inject

  # Floats are added with Neumaier's compensation, until something that is not a real number comes.
  def sum(total = 0)
    error = 0.0
    compensates = Integer === total || Float === total || Rational === total
    __each_element do |element|
      element = yield element if block_given?
      is_exact = Integer === element || Rational === element
      if !compensates || (is_exact && !(Float === total))
        total += element
      elsif is_exact || Float === element
        before = total.to_f
        element = element.to_f
        total = before + element
        error += before.abs >= element.abs ? (before - total) + element : (element - total) + before if total.finite?
      else
        total += element
        compensates = false
      end
      nil
    end
    compensates && Float === total ? total + error : total
  end

  def tally(counts = (absent = true))
    return __is_plain_array? ? __tally : __tally_each if absent

    counts = Primitive.to_hash(counts)
    Primitive.check_frozen(counts)
    __each_element do |element|
      count = counts.fetch(element, 0)
      Primitive.check_type(count, Integer)
      counts[element] = count + 1
    end
    counts
  end

  def __tally_each
    counts = {}
    __each_element { |element| counts.__tally_one(element) }
    counts
  end

  def __inject_operator(result, started, operator)
    operator = Primitive.to_sym(operator) unless Symbol === operator
    total = operator == :+ && __is_plain_array? && size > 8 && __integer_sum(started ? result : 0)
    return total if total

    __each_element do |element|
      if started
        result = Kernel === result ? result.public_send(operator, element) : result.__send__(operator, element)
      else
        started = true
        result = element
      end
    end
    result
  end
end
