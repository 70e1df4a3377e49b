# `DateTime`, a Date with a time of day and an offset from UTC.
class DateTime < Date
  class << self
    # A zone or a fraction of a day, in seconds. What is neither counts as UTC.
    def __offset(zone)
      return 0 if 0.equal?(zone)

      __plausible_offset(String === zone ? Primitive::DateZone.offset(zone) : __in_seconds(zone).round)
    end

    def __plausible_offset(seconds)
      return seconds.to_i if seconds && seconds.abs <= 86_400

      Primitive.warn_verbose("invalid offset is ignored")
      0
    end

    def __seconds(hour, minute, second)
      plain = hour && minute && second && Primitive.plain_clock_seconds(1970, 1, 1, hour, minute, second)
      return plain if plain

      hour += 24 if __numeric(hour, :hour) < 0
      minute += 60 if __numeric(minute, :minute) < 0
      second += 60 if __numeric(second, :second) < 0
      __valid(hour >= 0 && minute >= 0 && second >= 0 && minute < 60 && second < 60)
      __valid(hour < 24 || (hour < 25 && minute < 1 && second < 1))
      return (hour * 3600) + (minute * 60) + second if Integer === hour && Integer === minute && Integer === second

      ((hour.to_r * 3600) + (minute.to_r * 60) + second.to_r).then { |seconds| [hour, minute, second].any?(Float) ? seconds.round(9) : seconds }
    end

    # Yields the start of the calendar for the day's number. A day, an hour or a minute may have a fraction only if it is
    # the last argument.
    def __construct(date, day, hour = (no_hour = true; 0), minute = (no_minute = true; 0), second = (no_second = true; 0),
                    zone = 0, start = Date::ITALY)
      unless (Integer === day && Integer === hour && Integer === minute) ||
             (__whole?(day, no_hour) && __whole?(hour, no_minute) && __whole?(minute, no_second))
        raise Date::Error, "invalid fraction"
      end

      start = __start(start)
      date.__set(yield(start), __seconds(hour, minute, second) + __fraction(day), __offset(zone), start)
    end

    def __whole?(number, is_excused) = Integer === number || is_excused || !(Numeric === number) || number % 1 == 0

    def civil(year = -4712, month = 1, day = 1, *rest)
      __construct(__new_instance, day, *rest) { |start| __civil(year, month, day, start) }
    end

    def jd(jd = 0, *rest) = __construct(__new_instance, jd, *rest) { __whole(jd, :jd) }
    def ordinal(year = -4712, day = 1, *rest) = __construct(__new_instance, day, *rest) { |start| __ordinal(year, day, start) }

    def commercial(year = -4712, week = 1, day = 1, *rest)
      __construct(__new_instance, day, *rest) { |start| __commercial(year, week, day, start) }
    end

    def __of(time, start) = __at(time.__julian_day, (time.hour * 3600) + (time.min * 60) + time.sec + time.subsec, time.utc_offset, start)
    def now(start = Date::ITALY) = __of(Time.now, start)
    undef_method :today
  end

  def initialize(year = -4712, month = 1, day = 1, *rest) # rubocop:disable Lint/MissingSuper
    DateTime.__construct(self, day, *rest) { |start| Date.__civil(year, month, day, start) }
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

  def __fields = super.update(hour:, min:, sec:, sec_fraction:, zone:)
  def to_date = Date.__at(@jd, 0, 0, @start)
  def to_datetime = self
  def to_time = Time.at(__unix_time, in: @offset)
end

class Time
  def __julian_day = (__clock / 86_400) + 2_440_588
  def to_time = self
  def to_date = Date.__at(__julian_day, 0, 0, Date::ITALY)
  def to_datetime = DateTime.__of(self, Date::ITALY)
end
