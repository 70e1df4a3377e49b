# Indexing with a Regexp, which the primitives for `[]`, `[]=` and `slice!` hand over.
class String
  def __capture(pattern, group)
    match = pattern.__search(self, 0) or return
    group = __group(group)
    match[group] unless Integer === group && group <= -match.size
  end

  def __remove_capture(pattern, group)
    match = pattern.__search(self, 0) or return
    group = __group(group)
    return if Integer === group && group <= -match.size

    removed = match[group] or return
    bytesplice(match.bytebegin(Integer === group ? group % match.size : group), removed.bytesize, "")
    removed
  end

  def __set_capture(pattern, group, value)
    match = pattern.__search(self, 0) or raise IndexError, "regexp not matched"
    group = __group(group)
    if Integer === group
      raise IndexError, "index #{group} out of regexp" unless group.abs < match.size

      group %= match.size
    end
    start, finish = match.byteoffset(group)
    raise IndexError, "regexp group #{group} not matched" unless start

    bytesplice(start, finish - start, Primitive.to_str(value))
  end

  # The name or the number of a group.
  def __group(group) = String === group || Symbol === group ? group : Primitive.to_long(group)
end
