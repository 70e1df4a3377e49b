# frozen_string_literal: true

# The zone that a Time is shown in. A "place" is :utc, :local, an offset in seconds, or a zone object.
class Time
  def utc? = __nanos && @kind == :utc
  def utc_offset = __offset
  def zone = __offset && (String === @zone ? @zone.dup : @zone)
  alias gmt? utc?
  alias gmt_offset utc_offset
  alias gmtoff utc_offset

  def dst?
    return __offset && @dst unless @kind == :object

    Primitive.responds?(@zone, :dst?) && @zone.dst?(Primitive.utc_time(__clock)) ? true : false
  end
  alias isdst dst?

  def utc = @kind == :utc ? self : __set(__nanos, :utc)
  def getutc = Primitive.class_of(self).__new_instance.__set(__nanos, :utc)
  alias gmtime utc
  alias getgm getutc

  def localtime(zone = nil)
    return self if zone.nil? && (@kind == :local || @kind == :object)

    __set(__nanos, Primitive.class_of(self).__place(zone, :utc_to_local)).__settled
  end

  def getlocal(zone = nil)
    type = Primitive.class_of(self)
    type.__new_instance.__set(__nanos, type.__place(zone, :utc_to_local)).__settled
  end

  # For %Z.
  def __abbreviation
    return __zone unless @kind == :object

    time = Primitive.utc_time(__seconds)
    if Primitive.responds?(@zone, :abbr) then @zone.abbr(time)
    elsif Primitive.responds?(@zone, :strftime) then @zone.strftime("%Z", time)
    elsif Primitive.responds?(@zone, :name) then @zone.name
    end
  end

  # A new instance of `type` in the same zone.
  def __moved_to(type, nanos)
    return type.__new_instance.__fill(nanos, :utc, 0, @zone, false) if @kind == :utc && Integer === nanos

    type.__new_instance.__set(nanos, @kind == :object ? @zone : (@kind == :fixed ? @offset : @kind))
  end

  def __set(nanos, place)
    nanos = Primitive.simplest(nanos) unless Integer === nanos
    case place
    when :local then __fill(nanos, :local, nil, nil, false)
    when :utc then __fill(nanos, :utc, 0, :UTC.name, false)
    when Integer, Rational then __fill(nanos, :fixed, place, nil, false)
    else
      seconds = nanos.div(1_000_000_000)
      offset = Primitive.seconds_shown(place.utc_to_local(Primitive.utc_time(seconds))) - seconds
      __fill(nanos, :object, Primitive.check_utc_offset(offset), place, false)
    end
  end

  def __look_up_local_zone
    offset, zone, dst = Primitive.local_zone_at(__seconds)
    Primitive.cache_field(self, :__zone, zone)
    Primitive.cache_field(self, :__dst, dst)
    Primitive.cache_field(self, :__offset, offset)
  end

  # Fixes the local zone as it is now.
  def __settled = __offset && self

  def __fill(nanos, kind, offset, zone, dst)
    @nanos = nanos
    @kind = kind
    @offset = offset
    @zone = zone
    @dst = dst
    self
  end

  # Becomes the moment at which a clock in `place` shows `clock` seconds and `nanos`. If it does so twice, the earlier
  # one counts only with `dst`.
  def __set_clock(clock, nanos, place, dst = false)
    kind = place
    if :utc.equal?(place)
      ahead = offset = 0
      zone = :UTC.name
    elsif :local.equal?(place)
      ahead, offset, zone, is_summer = Primitive.local_zone_showing(clock, dst)
    elsif Integer === place || Rational === place
      kind = :fixed
      ahead = offset = place
    else
      kind = :object
      zone = place
      utc = zone.local_to_utc(Primitive.utc_time(clock))
      ahead = offset = Primitive.check_utc_offset(clock - (Time === utc ? utc.__seconds : Primitive.seconds_shown(utc)))
    end
    nanos += (clock - ahead) * 1_000_000_000
    __fill(Integer === nanos ? nanos : Primitive.simplest(nanos), kind, offset, zone, is_summer || false)
  end

  # The place that a zone argument names. A zone object must have the method `conversion`.
  def self.__place(zone, conversion)
    return :local if nil.equal?(zone)
    return zone if !(Integer === zone) && !(String === zone) && Primitive.responds?(zone, conversion)

    text = String === zone ? zone : Primitive.try_convert(zone, String, :to_str)
    return Primitive.check_utc_offset(Primitive.exact(zone)) unless text

    place = Primitive.parse_utc_offset(text)
    return Primitive.check_utc_offset(place) if Integer === place

    place ||= __find_zone(text)
    place or raise ArgumentError, %("+HH:MM", "-HH:MM", "UTC" or "A".."I","K".."Z" expected for utc_offset: #{text.b})
  end

  def self.__find_zone(name) = (find_timezone(name) if Primitive.responds?(self, :find_timezone))
end

def Primitive.utc_time(seconds) = Time.__new_instance.__set(seconds * 1_000_000_000, :utc)

def Primitive.check_utc_offset(offset)
  offset.abs < 86_400 ? offset : raise(ArgumentError, "utc_offset out of range")
end

# What a zone object answered with, as the seconds that its clock shows.
def Primitive.seconds_shown(time)
  return time.__clock if Time === time
  return Primitive.to_int(time.to_i) unless Primitive.responds?(time, :mday)

  Primitive.clock_seconds(time.year, time.mon, time.mday, time.hour, time.min, time.sec)
end
