# frozen_string_literal: true

# A Time is an exact number of nanoseconds since 1970 (@nanos: an Integer, or a Rational if it is finer), shown in a
# zone. @kind is :utc, :local, :fixed or :object; @zone is an abbreviation, a zone object or nil. A local time
# has no @offset until one is needed.
class Time
  include Comparable

  def __nanos = @nanos || raise(TypeError, "uninitialized Time")
  def __kind = @kind
  def __zone = __offset && @zone
  def __offset = @offset || __look_up_local_zone
  def __seconds = (@nanos || __nanos).div(1_000_000_000)
  def __clock = ((@nanos || __nanos) + ((@offset || __offset) * 1_000_000_000)).div(1_000_000_000)
  def __fraction = (__nanos + (__offset * 1_000_000_000)) % 1_000_000_000

  def to_i = __seconds
  def to_r = Rational(__nanos, 1_000_000_000)
  def to_f = Primitive.float_seconds(__nanos)
  def nsec = (__nanos % 1_000_000_000).floor
  def usec = (__nanos % 1_000_000_000).div(1000)
  def subsec = Primitive.simplest(Rational(__nanos % 1_000_000_000, 1_000_000_000))
  alias tv_sec to_i
  alias tv_nsec nsec
  alias tv_usec usec

  def year = Primitive.date_at(__clock)[0]
  def month = Primitive.date_at(__clock)[1]
  def day = Primitive.date_at(__clock)[2]
  def yday = Primitive.date_at(__clock)[3]
  def wday = ((__clock / 86_400) + 4) % 7
  def hour = __clock / 3600 % 24
  def min = __clock / 60 % 60
  def sec = __clock % 60
  alias mon month
  alias mday day

  def sunday? = wday == 0
  def monday? = wday == 1
  def tuesday? = wday == 2
  def wednesday? = wday == 3
  def thursday? = wday == 4
  def friday? = wday == 5
  def saturday? = wday == 6

  def to_a = [sec, min, hour, day, month, year, wday, yday, dst?, zone]

  def deconstruct_keys(keys)
    Primitive.pattern_fields({ year:, month:, day:, yday:, wday:, hour:, min:, sec:, subsec:, dst: dst?, zone: }, keys)
  end

  def +(other)
    raise TypeError, "time + time?" if Time === other

    __moved_to(Time, (@nanos || __nanos) + Primitive.nanoseconds(other))
  end

  def -(other)
    return Primitive.float_seconds(__nanos - other.__nanos) if Time === other

    __moved_to(Time, __nanos - Primitive.nanoseconds(other))
  end

  def round(digits = nil) = __to_multiple(digits) { |step| __nanos + Rational(step, 2) }
  def floor(digits = nil) = __to_multiple(digits) { __nanos }
  def ceil(digits = nil) = __to_multiple(digits) { |step| __nanos + (-__nanos % step) }

  def __to_multiple(digits)
    digits = digits.nil? ? 0 : Primitive.to_long(digits)
    raise ArgumentError, "negative ndigits given" if digits < 0

    step = 10**(9 - digits)
    __moved_to(Time, yield(step).div(step) * step)
  end

  def <=>(other)
    Time === other ? (@nanos || __nanos) <=> other.__nanos : Primitive.compare_inversely(self, other)
  end

  def eql?(other) = Time === other && __nanos == other.__nanos
  def hash = __nanos.hash

  def strftime(format) = Primitive.strftime(self, format, __clock, __offset.round, @kind == :utc)
  alias __strftime strftime

  def __subsecond_digits(count) = (__fraction * (10**count)).div(1_000_000_000)
  def __ascii(format) = __strftime(format).force_encoding(Encoding::US_ASCII)

  def to_s = __ascii(@kind == :utc ? "%F %T UTC" : "%F %T %z")
  def ctime = __ascii("%c")
  alias asctime ctime

  def inspect
    fraction = __nanos % 1_000_000_000
    return __ascii("%F %T UTC") if fraction == 0 && @kind == :utc

    subsecond = Integer === fraction ? ".#{fraction.to_s.rjust(9, "0")}".rstrip("0").chomp(".") : " #{subsec}"
    seconds = __offset.round.abs % 60
    offset = @kind == :utc ? "UTC" : "%z#{seconds.to_s.rjust(2, "0") unless seconds == 0}"
    __ascii("%F %T#{subsecond} #{offset}")
  end

  def xmlschema(digits = 0)
    digits = Primitive.to_long(digits)
    format = @kind == :utc ? "%FT%TZ" : "%FT%T%:z"
    __ascii(digits > 0 ? format.sub("%T", "%T.%#{digits}N") : format)
  end
  alias iso8601 xmlschema
end

# A Rational that is whole, as an Integer.
def Primitive.simplest(number) = Integer === number || number.denominator != 1 ? number : number.numerator

# As in CRuby, whole nanoseconds are rounded to a Float before they are divided.
def Primitive.float_seconds(nanos) = Integer === nanos ? nanos / 1e9 : nanos.fdiv(1_000_000_000)

def Primitive.nanoseconds(seconds) = (Integer === seconds ? seconds : Primitive.exact(seconds)) * 1_000_000_000

# A number as an Integer or a Rational.
def Primitive.exact(number)
  case number
  when Integer, Rational then return Primitive.simplest(number)
  when nil, String then nil
  else
    if Primitive.responds?(number, :to_r)
      exact = number.to_r if Primitive.responds?(number, :to_int)
    else
      exact = Primitive.try_convert(number, Integer, :to_int)
    end
    return Primitive.simplest(exact) if Integer === exact || Rational === exact
  end
  raise TypeError, "can't convert #{Primitive.type_name(number)} into an exact number"
end

# Those of a Time's or a Date's fields that a hash pattern asks for.
def Primitive.pattern_fields(fields, keys)
  return fields if nil.equal?(keys)

  Primitive.check_type(keys, Array, "Array or nil")
  fields.slice(*keys.take_while { |key| Symbol === key })
end
