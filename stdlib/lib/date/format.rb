# Dates as text, through Time's `strftime`.
class Date
  # Each Japanese era's letter, first day, and the year before its first.
  Primitive::ERAS = [["R", 2_458_605, 2018], ["H", 2_447_535, 1988], ["S", 2_424_875, 1925], ["T", 2_419_614, 1911],
                     ["M", 2_405_160, 1867]].freeze

  def __unix_time = __instant - (2_440_588 * 86_400)

  # `Primitive.strftime` asks for these.
  def __seconds = __unix_time.floor
  def __milliseconds = (__unix_time * 1000).floor
  def __subsecond_digits(count) = (@seconds % 1 * (10**count)).floor
  def __abbreviation = __strftime("%:z")

  def __strftime(format)
    format = __with_own_counts(format) if (@jd - @start).abs < 400
    # The Julian calendar repeats every 28 years, and its year 2000 runs like the Gregorian 2016.
    jd = julian? ? Primitive::Calendar.day_number(2016 + ((__year - 2000) % 28), __month, __day, GREGORIAN) : @jd
    Primitive.strftime(self, format, ((jd - 2_440_588) * 86_400) + @seconds.floor, @offset, false, __year)
  end

  # Near a reform, the days and weeks of the year are those of no Gregorian year.
  def __with_own_counts(format)
    Primitive.to_str(format).gsub(/%-?[%jUWVG]/) do |directive|
      number, width =
        case directive[-1]
        when "j" then [yday, 3]
        when "U" then [__week(0), 2]
        when "W" then [__week(1), 2]
        when "V" then [cweek, 2]
        when "G" then [cwyear, 4]
        end
      number ? number.to_s.rjust(directive.size == 2 ? width : 0, "0") : directive
    end
  end

  def __week(first_weekday) = (yday + 6 - ((wday - first_weekday) % 7)) / 7

  def __ascii(format) = __strftime(format).force_encoding(Encoding::US_ASCII)
  def strftime(format = (absent = true)) = absent ? __ascii("%F") : __strftime(format)
  def to_s = __ascii("%F")
  alias iso8601 to_s
  alias xmlschema to_s
  def rfc3339 = __ascii("%FT%T%:z")
  def rfc2822 = __ascii("%a, %-d %b %Y %T %z")
  alias rfc822 rfc2822
  def httpdate = __copy(@jd, @seconds - @offset, 0).__ascii("%a, %d %b %Y %T GMT")
  def ctime = __ascii("%c")
  alias asctime ctime

  def jisx0301
    letter, _, base = Primitive::ERAS.find { |_, first_day| @jd >= first_day }
    __ascii(letter ? "#{letter}#{(__year - base).to_s.rjust(2, "0")}.%m.%d" : "%F")
  end

  def inspect
    jd, seconds, nanoseconds = __utc
    format("#<%s: %s ((%dj,%ds,%pn),%+ds,%.0fj)>", self.class, self, jd, seconds, nanoseconds, @offset, @start)
      .force_encoding(Encoding::US_ASCII)
  end
end

class DateTime
  def __time_format(digits) = (digits = Primitive.to_long(digits)) > 0 ? "T%T.%#{digits}N%:z" : "T%T%:z"
  def strftime(format = (absent = true)) = absent ? __ascii("%FT%T%:z") : __strftime(format)
  def to_s = __ascii("%FT%T%:z")
  def iso8601(digits = 0) = __ascii("%F#{__time_format(digits)}")
  alias xmlschema iso8601
  alias rfc3339 iso8601
  def jisx0301(digits = 0) = super() + __ascii(__time_format(digits))
end
