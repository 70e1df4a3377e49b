# frozen_string_literal: true

# Makes a Time from the clock, a count of seconds, calendar fields or text.
class Time
  class << self
    def now(in: nil)
      __new_instance.__set_now(__place({ in: }[:in], :utc_to_local))
    end

    def at(time, subsecond = (absent = true), unit = :microsecond, in: nil)
      zone = { in: }[:in]
      if Integer === time && absent && nil.equal?(zone)
        return __new_instance.__fill(time * 1_000_000_000, :local, nil, nil, false)
      end
      return time.__moved_to(self, time.__nanos) if Time === time && absent && nil.equal?(zone)

      nanos = Time === time && absent ? time.__nanos : Primitive.nanoseconds(time)
      nanos += __nanoseconds_in(unit) * Primitive.exact(subsecond) unless absent
      __new_instance.__set(nanos, __place(zone, :utc_to_local))
    end

    def __nanoseconds_in(unit)
      case unit
      when :millisecond then 1_000_000
      when :usec, :microsecond then 1000
      when :nsec, :nanosecond then 1
      else raise ArgumentError, "unexpected unit: #{unit}"
      end
    end

    def utc(*fields) = __from_fields(fields, :utc)
    def local(*fields) = __from_fields(fields, :local)
    alias gm utc
    alias mktime local

    def __from_fields(fields, place)
      return __new_instance.__set_fields(*fields.first(6).reverse, nil, place, fields[8]) if fields.size == 10

      Primitive.wrong_count(fields.size, "1..8") if fields.empty? || fields.size > 8
      year, month, day, hour, min, sec, usec = fields
      __new_instance.__set_fields(year, month, day, hour, min, sec, (usec if fields.size == 7), place, false)
    end
  end

  def initialize(year = (now = true), month = (alone = true; nil), day = nil, hour = nil, min = nil, sec = nil,
                 zone = nil, in: nil, precision: 9)
    keyword = { in: }[:in]
    raise ArgumentError, "timezone argument given as positional and keyword arguments" if zone && keyword
    raise TypeError, "already initialized Time" if @nanos

    zone ||= keyword
    type = __class
    if now
      __set_now(type.__place(zone, :utc_to_local))
    elsif alone && String === year
      __set_text(year, zone, precision)
    elsif Symbol === zone && (zone == :dst || zone == :std)
      __set_fields(year, month, day, hour, min, sec, nil, :local, zone == :dst)
    else
      __set_fields(year, month, day, hour, min, sec, nil, type.__place(zone, :local_to_utc), false)
    end
  end

  def initialize_copy(other)
    Primitive.check_same_class(self, other)
    __fill(other.__nanos, other.__kind, other.__offset, other.__zone, other.__kind == :local && other.dst?)
  end

  def __set_now(place)
    nanos = Primitive.wall_clock
    return __set(nanos, place) unless Primitive.same?(place, :local)

    offset, zone, dst = Primitive.local_zone_at(nanos / 1_000_000_000)
    __fill(nanos, :local, offset, zone, dst)
  end

  def __set_fields(year, month, day, hour, min, sec, usec, place, dst)
    clock = usec.nil? && Primitive.plain_clock_seconds(year, month, day, hour, min, sec)
    return __set_clock(clock, 0, place, dst) if clock

    sec = sec.nil? ? 0 : Primitive.exact_field(sec)
    nanos = usec.nil? ? sec % 1 * 1_000_000_000 : Primitive.exact_field(usec) * 1000
    raise ArgumentError, "subsecx out of range" if nanos < 0 || nanos >= 1_000_000_000

    __set_clock(Primitive.clock_seconds(year, month, day, hour, min, sec.floor), nanos, place, dst)
  end

  def __set_text(text, zone, precision)
    precision = precision.nil? ? -1 : Primitive.to_long(precision)
    year, month, day, hour, min, sec, subsecond, named_zone = Primitive.time_fields(text)
    subsecond = subsecond[0, precision] if precision >= 0 && precision < subsecond.size
    place = Primitive.class_of(self).__place(named_zone || zone, :local_to_utc)
    nanos = subsecond.to_i * (10**(9 - subsecond.size))
    __set_clock(Primitive.clock_seconds(year, month, day, hour, min, sec), nanos, place)
  end
end

def Primitive.exact_field(value) = String === value ? Integer(value, 10) : Primitive.exact(value)
def Primitive.whole_field(value) = String === value ? Integer(value, 10) : Primitive.to_int(value)

# A field of a time, which lies in `first..last`. CRuby does not name one that is beyond the `room` it has for it.
def Primitive.time_field(name, value, first, last, room)
  value = nil.equal?(value) ? first : Primitive.whole_field(value)
  return value if value >= first && value <= last

  raise ArgumentError, "#{value >= 0 && value < room ? name : "argument"} out of range"
end

# The seconds since 1970 at which a clock in UTC shows these fields.
def Primitive.clock_seconds(year, month, day, hour, min, sec)
  plain = Primitive.plain_clock_seconds(year, month, day, hour, min, sec)
  return plain if plain

  year = Primitive.whole_field(year)
  if !(Integer === month) && (name = Primitive.try_convert(month, String, :to_str))
    month = %w[jan feb mar apr may jun jul aug sep oct nov dec].index(name.downcase)&.succ || name
  end
  start = Primitive.month_start(year, Primitive.time_field("mon", month, 1, 12, 16))
  day = Primitive.time_field("mday", day, 1, 31, 32)
  hour = Primitive.time_field("hour", hour, 0, 24, 32)
  min = Primitive.time_field("min", min, 0, hour == 24 ? 0 : 59, 64)
  sec = Primitive.time_field("sec", sec, 0, hour == 24 ? 0 : 60, 64)
  start + ((day - 1) * 86_400) + (hour * 3600) + (min * 60) + sec
end
