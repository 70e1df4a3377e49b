class DateTime < Date
  class << self
    # A zone or a fraction of a day, in seconds. What is neither counts as UTC.
    def __offset(zone)
      seconds = Numeric === zone ? (zone * 86_400).round : Primitive::DateText.offset(zone.to_s)
      seconds && seconds.abs <= 86_400 ? seconds.to_i : 0
    end

    def __seconds(day, hour, minute, second)
      hour += 24 if __numeric(hour, :hour) < 0
      minute += 60 if __numeric(minute, :minute) < 0
      second += 60 if __numeric(second, :second) < 0
      raise Date::Error, "invalid fraction" if (hour % 1 != 0 && minute != 0) || (minute % 1 != 0 && second != 0)

      seconds = (hour.to_r * 3600) + (minute.to_r * 60) + second.to_r
      __valid([hour, minute, second].min >= 0 && minute < 60 && second < 60 && seconds <= 86_400)
      seconds += day.to_r % 1 * 86_400
      [day, hour, minute, second].any?(Float) ? seconds.round(9) : seconds
    end

    def jd(jd = 0, hour = 0, minute = 0, second = 0, zone = 0, start = Date::ITALY)
      __at(__whole(jd, :jd), __seconds(jd, hour, minute, second), __offset(zone), start)
    end

    def ordinal(year = -4712, day = 1, hour = 0, minute = 0, second = 0, zone = 0, start = Date::ITALY)
      __at(__ordinal(year, day, start), __seconds(day, hour, minute, second), __offset(zone), start)
    end

    def commercial(year = -4712, week = 1, day = 1, hour = 0, minute = 0, second = 0, zone = 0, start = Date::ITALY)
      __at(__commercial(year, week, day, start), __seconds(day, hour, minute, second), __offset(zone), start)
    end

    def __of(time, start) = __at(time.__julian_day, (time.hour * 3600) + (time.min * 60) + time.sec + time.subsec, time.utc_offset, start)
    def now(start = Date::ITALY) = __of(Time.now, start)
    undef_method :today
  end

  def initialize(year = -4712, month = 1, day = 1, hour = 0, minute = 0, second = 0, zone = 0, start = ITALY)
    super(year, month, day, start)
    __set(@jd, DateTime.__seconds(day, hour, minute, second), DateTime.__offset(zone), start)
  end

  public :hour, :min, :minute, :sec, :second
  def sec_fraction = (@seconds % 1).to_r
  alias second_fraction sec_fraction
  def offset = Rational(@offset, 86_400)
  def zone = __ascii("%:z")

  def new_offset(zone = 0)
    offset = DateTime.__offset(zone)
    __copy(@jd, @seconds + offset - @offset, offset)
  end

  def __keys = super + %i[hour min sec sec_fraction zone]
  def to_date = Date.__at(@jd, 0, 0, @start)
  def to_datetime = self
  def to_time = Time.at(__unix_time, in: @offset)
end

class Time
  def __julian_day = Primitive::Calendar.day_number(year, month, day, Date::GREGORIAN)
  def to_time = self
  def to_date = Date.__at(__julian_day, 0, 0, Date::ITALY)
  def to_datetime = DateTime.__of(self, Date::ITALY)
end
