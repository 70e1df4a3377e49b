# frozen_string_literal: true

# Reads a match's groups by number, range or name.
class MatchData
  class << self
    undef new, allocate
  end

  def [](key, length = nil)
    return __to_a[key, length] unless nil.equal?(length)

    case key
    when Integer, Symbol, String then __group(key)
    else __to_a[key]
    end
  end

  def values_at(*keys)
    values = []
    keys.each do |key|
      Symbol === key || String === key ? values << __group(key) : values.concat(__to_a.values_at(key))
    end
    values
  end

  def names = __regexp.names

  def named_captures(symbolize_names: false)
    __regexp.names.to_h { |name| [symbolize_names ? name.to_sym : name, __group(name)] }
  end

  def deconstruct_keys(keys)
    all = named_captures(symbolize_names: true)
    return all if nil.equal?(keys)

    Primitive.check_type(keys, Array)
    found = {}
    return found if keys.size > all.size

    keys.each do |key|
      Primitive.check_type(key, Symbol)
      break unless all.key?(key)

      found[key] = all[key]
    end
    found
  end

  def inspect
    labels = []
    __regexp.named_captures.each { |name, groups| groups.each { |group| labels[group] = name } }
    groups = (1...size).map { |group| " #{labels[group] || group}:#{__group(group).inspect}" }
    "#<#{Primitive.class_of(self)} #{__group(0).inspect}#{groups.join}>"
  end
end
