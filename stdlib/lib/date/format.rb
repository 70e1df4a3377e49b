# Dates as text, through Time's `strftime`.
class Date
  # Each Japanese era's letter, first day, and the year before its first.
  Primitive::ERAS = [["R", 2_458_605, 2018], ["H", 2_447_535, 1988], ["S", 2_424_875, 1925], ["T", 2_419_614, 1911],
                     ["M", 2_405_160, 1867]].freeze

  def __unix_time = __instant - (2_440_588 * 86_400)

  # `Primitive.strftime` asks for these.
  def __seconds = __unix_time.floor
  def __subsecond_digits(count) = (@seconds % 1 * (10**count)).floor
  def __abbreviation = __strftime("%:z")

  def __strftime(format)
    format = Primitive.to_str(format)
    if format.b.match?(/[Q+]/)
      format = format.gsub(/%[%Q+]/, "%%" => "%%", "%Q" => (__unix_time * 1000).floor.to_s, "%+" => "%a %b %e %T %Z %Y")
    end
    # The Julian calendar repeats every 28 years, and its year 2000 runs like the Gregorian 2016.
    jd = julian? ? Primitive::Calendar.day_number(2016 + ((@year - 2000) % 28), @month, @day, GREGORIAN) : @jd
    Primitive.strftime(self, format, ((jd - 2_440_588) * 86_400) + @seconds.floor, @offset, false, @year)
  end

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
    __ascii(letter ? "#{letter}#{(@year - base).to_s.rjust(2, "0")}.%m.%d" : "%F")
  end

  def inspect
    jd, seconds, nanoseconds = __utc
    format("#<%s: %s ((%dj,%ds,%pn),%+ds,%.0fj)>", self.class, self, jd, seconds, nanoseconds, @offset, @start)
      .force_encoding(Encoding::US_ASCII)
  end
end

class DateTime
  def __time_part(digits) = __ascii("T%T#{".%#{digits.to_i}N" if digits > 0}%:z")
  def strftime(format = (absent = true)) = absent ? __ascii("%FT%T%:z") : __strftime(format)
  def to_s = __ascii("%FT%T%:z")
  def iso8601(digits = 0) = __ascii("%F") + __time_part(digits)
  alias xmlschema iso8601
  alias rfc3339 iso8601
  def jisx0301(digits = 0) = super() + __time_part(digits)
end
