# A day, by its Julian day number `@jd`. The calendar is Julian before the day `@start` and Gregorian from then on.
# `@seconds` since local midnight, perhaps Rational, and `@offset` from UTC are zero unless it is a DateTime or has had
# a fraction added.
class Date
  include Comparable

  # The version of CRuby's library whose interface this is.
  VERSION = "3.5.1".freeze
  ITALY = 2_299_161
  ENGLAND = 2_361_222
  JULIAN = Float::INFINITY
  GREGORIAN = -Float::INFINITY

  def self.__names(names) = names.map { |name| name&.encode(Encoding::US_ASCII).freeze }.freeze

  MONTHNAMES = __names([nil, 'January', 'February', 'March', 'April', 'May', 'June', 'July', 'August', 'September', 'October', 'November', 'December'])
  ABBR_MONTHNAMES = __names(MONTHNAMES.map { |name| name&.slice(0, 3) })
  DAYNAMES = __names(%w[Sunday Monday Tuesday Wednesday Thursday Friday Saturday])
  ABBR_DAYNAMES = __names(DAYNAMES.map { |name| name[0, 3] })

  class Error < ArgumentError; end
end

require "date/calendar"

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

    def _load(bytes) = allocate.marshal_load(Marshal.load(bytes))
  end

  def initialize(year = -4712, month = 1, day = 1, start = ITALY)
    __set(Date.__civil(year, month, day, start), 0, 0, Date.__start(start))
  end

  def __set(jd, seconds, offset, start)
    unless Integer === seconds && seconds >= 0 && seconds < 86_400
      jd += seconds.div(86_400)
      seconds %= 86_400
      seconds = seconds.to_i if seconds.denominator == 1
    end
    @jd = jd
    @seconds = seconds
    @offset = offset
    @start = start
    @packed = Primitive.packed_date(jd, jd < start)
    self
  end

  def __copy(jd, seconds = @seconds, offset = @offset, start = @start) = self.class.__new_instance.__set(jd, seconds, offset, start)

  # Seconds since the UTC midnight that begins day zero.
  def __instant = (@jd * 86_400) + @seconds - @offset

  def jd = @jd
  def mjd = @jd - 2_400_001
  def ld = @jd - 2_299_160
  def ajd = Rational(__instant - 43_200, 86_400)
  def amjd = Rational(__instant, 86_400) - 2_400_001
  def year = @packed >> 9
  def month = (@packed >> 5) & 15
  def day = @packed & 31
  alias __year year
  alias __month month
  alias __day day
  alias mon month
  alias mday day
  def wday = (@jd + 1) % 7
  def yday = @jd - Primitive::Calendar.new_year(__year, @start) + 1
  def cwday = (@jd % 7) + 1

  def cwyear
    return __year + 1 if __month == 12 && Primitive::Calendar.first_monday(__year + 1, @start) <= @jd

    __month == 1 && @jd < Primitive::Calendar.first_monday(__year, @start) ? __year - 1 : __year
  end

  def cweek = ((@jd - Primitive::Calendar.first_monday(cwyear, @start)) / 7) + 1
  def day_fraction = @seconds == 0 && !(DateTime === self) ? 0 : Rational(@seconds, 86_400)

  DAYNAMES.each_with_index { |name, number| define_method(:"#{name.downcase}?") { wday == number } }

  def hour = @seconds.div(3600)
  def min = @seconds.div(60) % 60
  alias minute min
  def sec = @seconds.floor % 60
  alias second sec
  private :hour, :min, :minute, :sec, :second

  def start = @start.to_f
  def julian? = @jd < @start
  def gregorian? = !julian?
  def leap? = julian? ? Date.julian_leap?(__year) : Date.gregorian_leap?(__year)
  def infinite? = false
  def new_start(start = ITALY) = __copy(@jd, @seconds, @offset, Date.__start(start))
  def italy = new_start(ITALY)
  def england = new_start(ENGLAND)
  def julian = new_start(JULIAN)
  def gregorian = new_start(GREGORIAN)

  def +(other)
    return self.class.__new_instance.__set(@jd + other, @seconds, @offset, @start) if Integer === other

    __copy(@jd, @seconds + Date.__in_seconds(other))
  end
  alias __plus +

  def -(other)
    return Rational(__instant - other.__instant, 86_400) if Date === other

    Numeric === other ? __plus(-other) : raise(TypeError, "expected numeric")
  end

  def >>(other)
    raise TypeError, "expected numeric" unless Numeric === other

    year, month = ((__year * 12) + __month - 1 + other).floor.divmod(12)
    day = __day
    day -= 1 until (jd = Primitive::Calendar.civil(year, month + 1, day, @start))
    __copy(jd)
  end

  def <<(other) = Numeric === other ? self >> -other : raise(TypeError, "expected numeric")
  def next_day(count = 1) = __plus(count)
  def prev_day(count = 1) = self - count
  def succ = __copy(@jd + 1)
  alias next succ
  def next_month(count = 1) = self >> count
  def prev_month(count = 1) = self << count
  def next_year(count = 1) = self >> (count * 12)
  def prev_year(count = 1) = self << (count * 12)

  def step(limit, by = 1)
    return to_enum(:step, limit, by) unless block_given?

    direction = (by <=> 0) or raise ArgumentError, "#{by.inspect} not comparable with 0"
    date = self
    while direction == 0 || (date <=> limit) * direction <= 0
      yield date
      date += by
    end
    self
  end

  def upto(limit, &) = block_given? ? step(limit, 1, &) : to_enum(:upto, limit)
  def downto(limit, &) = block_given? ? step(limit, -1, &) : to_enum(:downto, limit)

  def __coerced(other, operator) = (other.coerce(self).inject(operator) if other.respond_to?(:coerce))

  def <=>(other)
    return __instant <=> other.__instant if Date === other

    Numeric === other ? ajd <=> other : __coerced(other, :<=>)
  end

  def ===(other)
    return @jd == other.jd if Date === other

    Numeric === other ? @jd == other : __coerced(other, :==)
  end

  def eql?(other) = Date === other && __instant == other.__instant
  def hash = __instant.hash

  def __fields = { year:, month:, day:, yday:, wday: }
  def deconstruct_keys(keys) = Primitive.pattern_fields(__fields, keys)

  def to_date = self
  def to_datetime = DateTime.__at(@jd, 0, 0, @start)
  def to_time = Time.__new_instance.__set_clock((@jd - 2_440_588) * 86_400, 0, :local)

  # The UTC day, second and nanosecond.
  def __utc
    jd, seconds = __instant.divmod(86_400)
    nanoseconds = seconds % 1 * 1_000_000_000
    [jd, seconds.floor, nanoseconds.denominator == 1 ? nanoseconds.to_i : nanoseconds]
  end

  # CRuby's format splits the day number into periods, in each of which both calendars and the week repeat.
  Primitive::DATE_PERIOD = 213_447_717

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

require "date/date_time"
require "date/format"
require "date/infinity"
require "date/zone"
require "date/parse"
require "date/fragments"
