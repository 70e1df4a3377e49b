# frozen_string_literal: true

# The methods of String that take a pattern.
class String
  def =~(other)
    return other.__index_in(self) if Regexp === other
    raise TypeError, "type mismatch: String given" if String === other

    other =~ self
  end

  def match(pattern, position = (absent = true))
    regexp = Regexp === pattern ? pattern : Primitive.to_regexp(pattern)
    match = absent ? regexp.match(self) : regexp.match(self, position)
    match && block_given? ? yield(match) : match
  end

  def match?(pattern, position = 0)
    (Regexp === pattern ? pattern : Primitive.to_regexp(pattern)).__match?(self, position)
  end

  def scan(pattern)
    return __scan(pattern) unless block_given?

    matches = __matches(pattern)
    while (found = Primitive.next_scanned(matches))
      yield found
    end
    self
  end

  def split(pattern = nil, limit = 0, &)
    fields = __split(pattern, limit)
    return fields unless block_given?

    fields.each(&)
    self
  end

  def sub(pattern, replacement = (absent = true), &)
    __replaced(pattern, replacement, absent, false, &) || __unreplaced
  end

  def sub!(pattern, replacement = (absent = true), &)
    Primitive.check_frozen(self)
    result = __replaced(pattern, replacement, absent, false, &)
    __take_result(result) if result
  end

  def gsub(pattern, replacement = (absent = true), &)
    return to_enum(:gsub, pattern) if absent && !block_given?

    __replaced(pattern, replacement, absent, true, &) || __unreplaced
  end

  def gsub!(pattern, replacement = (absent = true), &)
    Primitive.check_frozen(self)
    return to_enum(:gsub!, pattern) if absent && !block_given?

    result = __replaced(pattern, replacement, absent, true, &)
    __take_result(result) if result
  end

  # A copy with the first match or all matches replaced, or nil if there is none.
  def __replaced(pattern, replacement, absent, all, &)
    if absent
      Primitive.wrong_count(1, "1..2") unless block_given?
      __replace_each(pattern, all, &)
    elsif String === replacement || !(table = Primitive.try_convert(replacement, Hash, :to_hash))
      __substitute(pattern, replacement, all)
    else
      __replace_each(pattern, all) { |text| table[text] }
    end
  end

  def __replace_each(pattern, all)
    matches = __matches(pattern)
    result = nil
    while (text = Primitive.next_match(matches))
      result = Primitive.replace_match(matches, result, Primitive.to_s(yield(text)))
      break unless all
    end
    Primitive.finish_replacing(matches, result)
  end
end
