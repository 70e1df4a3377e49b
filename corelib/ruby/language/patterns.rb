# The steps of pattern matching that ask the subject, and the errors for a subject that does not match.

def Primitive.admits_to?(subject, name)
  Kernel === subject ? subject.respond_to?(name) : Primitive.responds?(subject, name)
end

def Primitive.deconstructed(parts) = Array === parts ? parts : raise(TypeError, "deconstruct must return Array")

def Primitive.deconstructed_keys(parts) = Hash === parts ? parts : raise(TypeError, "deconstruct_keys must return Hash")

def Primitive.other_pairs(pairs, keys) = pairs.except(*keys)

# A sole pattern gives a reason: its kind, then the values that it is about.
def Primitive.no_matching_pattern(subject, reason = nil)
  message = Primitive.inspect(subject)
  raise NoMatchingPatternError, message unless reason

  message = "#{message}: #{Primitive.describe_mismatch(*reason)}"
  raise NoMatchingPatternError, message unless reason[0] == :key

  raise NoMatchingPatternKeyError.new(message, key: reason[2], matchee: reason[1])
end

def Primitive.describe_mismatch(kind, value = nil, other = nil, has_rest = false)
  case kind
  when :guard then "guard clause does not return true"
  when :case_equal then "#{Primitive.inspect(value)} === #{Primitive.inspect(other)} does not return true"
  when :length
    "#{Primitive.inspect(value)} length mismatch (given #{value.size}, expected #{other}#{'+' if has_rest})"
  when :find then "#{Primitive.inspect(value)} does not match to find pattern"
  when :key then "key not found: #{Primitive.inspect(other)}"
  when :empty then "#{Primitive.inspect(value)} is not empty"
  when :rest then "rest of #{Primitive.inspect(value)} is not empty"
  else "#{Primitive.inspect(value)} does not respond to ##{kind}"
  end
end
