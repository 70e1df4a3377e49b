# Dumps and loads dates in CRuby's Marshal format.
class Date
  # CRuby's format splits the day number into periods, in each of which both calendars and the week repeat.
  Primitive::DATE_PERIOD = 213_447_717

  def self._load(bytes) = allocate.marshal_load(Marshal.load(bytes))

  def marshal_dump
    jd, seconds, nanoseconds = __utc
    __share_variables(self, [*jd.divmod(Primitive::DATE_PERIOD), seconds, nanoseconds, @offset, start])
  end

  def __share_variables(from, to) = from.instance_variables.each { |name| to.instance_variable_set(name, from.instance_variable_get(name)) } && to

  def marshal_load(parts)
    raise TypeError, "expected array" unless Array === parts

    case parts.size
    when 6
      periods, jd, seconds, nanoseconds, offset, start = parts
      jd += periods * Primitive::DATE_PERIOD
      seconds += Rational(nanoseconds, 1_000_000_000)
    when 3 # Ruby 1.8 and 1.9 wrote the astronomical day, and the offset in days.
      jd, seconds, offset, start = 0, (parts[0] * 86_400) + 43_200, (parts[1] * 86_400).round, parts[2]
    when 2
      jd, start = parts
      seconds = offset = 0
      start = start ? GREGORIAN : JULIAN unless Numeric === start
    else raise TypeError, "invalid size"
    end
    __share_variables(parts, __set(jd, seconds + offset, offset, Date.__start(start)))
  end
end
