# Dates from their parts, and whether the parts are valid.
class Date
  class << self
    def allocate = __at(0, 0, 0, ITALY)
    def __at(jd, seconds, offset, start) = __new_instance.__set(jd, seconds, offset, __start(start))
    def __valid(jd) = jd || raise(Error, "invalid date")

    # The day of a calendar reform, which must be a plausible one or infinite.
    def __start(start)
      return start if ITALY.equal?(start)

      start = Primitive.to_float(start)
      return start if start.infinite?
      return start.to_i if start.between?(2_298_874, 2_426_355)

      Primitive.warn_verbose("invalid start is ignored")
      ITALY
    end

    def __numeric(value, name) = Numeric === value ? value : raise(TypeError, "invalid #{name} (not numeric)")
    def __whole(value, name) = Integer === value ? value : __numeric(value, name).floor
    def __integer?(value) = Integer === value || value.respond_to?(:to_int)

    # A number of days, in seconds. A Float counts to the nanosecond.
    def __in_seconds(days)
      exact = days.to_r if Numeric === days
      raise TypeError, "expected numeric" unless Rational === exact

      Float === days ? (exact * 86_400).round(9) : exact * 86_400
    end

    def __fraction(day) = Integer === day ? 0 : __in_seconds(day % 1)

    def __civil(year, month, day, start)
      is_plain = Integer === year && Integer === month && Integer === day && ITALY.equal?(start)
      return Primitive::Calendar.civil(year, month, day, start) || __valid(nil) if is_plain

      __valid(Primitive::Calendar.civil(__whole(year, :year), __whole(month, :month), __whole(day, :day), __start(start)))
    end

    def __ordinal(year, day, start) = __valid(Primitive::Calendar.ordinal(__whole(year, :year), __whole(day, :yday), __start(start)))

    def __commercial(year, week, day, start)
      __valid(Primitive::Calendar.commercial(__whole(year, :year), __whole(week, :cweek), __whole(day, :cwday), __start(start)))
    end

    def civil(year = -4712, month = 1, day = 1, start = ITALY) = __at(__civil(year, month, day, start), 0, 0, start)
    def jd(jd = 0, start = ITALY) = __at(__whole(jd, :jd), __fraction(jd), 0, start)
    def ordinal(year = -4712, day = 1, start = ITALY) = __at(__ordinal(year, day, start), __fraction(day), 0, start)
    def commercial(year = -4712, week = 1, day = 1, start = ITALY) = __at(__commercial(year, week, day, start), __fraction(day), 0, start)
    def today(start = ITALY) = __at(Time.now.__julian_day, 0, 0, start)

    def valid_jd?(jd, _start = ITALY) = __integer?(jd)

    def valid_civil?(year, month, day, start = ITALY)
      __integer?(year) && __integer?(month) && __integer?(day) &&
        !Primitive::Calendar.civil(year.to_int, month.to_int, day.to_int, __start(start)).nil?
    end
    alias valid_date? valid_civil?

    def valid_ordinal?(year, day, start = ITALY)
      __integer?(year) && __integer?(day) && !Primitive::Calendar.ordinal(year.to_int, day.to_int, __start(start)).nil?
    end

    def valid_commercial?(year, week, day, start = ITALY)
      __integer?(year) && __integer?(week) && __integer?(day) &&
        !Primitive::Calendar.commercial(year.to_int, week.to_int, day.to_int, __start(start)).nil?
    end

    def julian_leap?(year) = __whole(year, :year) % 4 == 0
    def gregorian_leap?(year) = julian_leap?(year) && (year % 100 != 0 || year % 400 == 0)
    alias leap? gregorian_leap?
  end

  def initialize(year = -4712, month = 1, day = 1, start = ITALY)
    __set(Date.__civil(year, month, day, start), 0, 0, Date.__start(start))
  end
end
