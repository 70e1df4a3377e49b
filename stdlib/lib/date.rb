# A day, by its Julian day number `@jd`. The calendar is Julian before the day `@start` and Gregorian from then on.
# `@seconds` since local midnight, perhaps Rational, and `@offset` from UTC are zero unless it is a DateTime or has had
# a fraction added. `@packed` is the year, the month and the day, as `Primitive.packed_date` gives them.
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
end

require "date/calendar"
require "date/creation"
require "date/arithmetic"
require "date/marshal"
require "date/date_time"
require "date/format"
require "date/infinity"
require "date/zone"
require "date/parse"
require "date/standard_formats"
require "date/fragments"
