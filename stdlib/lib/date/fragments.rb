# The readers of dates. Those that begin with `_` return a Hash of the parts found, and the others make a date of it.
class Date
  # The sets of parts that name a day, each part with its least value. A text means the set that it has most of.
  Primitive::DATE_WAYS = [
    { year: 0, yday: 1 }, { year: 0, mon: 1, mday: 1 }, { cwyear: 0, cweek: 1, cwday: 1 }, { wday: 0 },
    { year: 0, wnum0: 0, wday: 0 }, { year: 0, wnum1: 0, wday: 1 }, { cwyear: 0, cweek: 1, wday: 1 },
    { year: 0, wnum0: 0, cwday: 7 }, { year: 0, wnum1: 0, cwday: 1 }
  ].freeze

  class << self
    def _parse(text, completes_year = true, limit: 128)
      text = Primitive::DateText.checked(text, limit)
      Primitive::DateText.common(text, true) || Primitive::DateText.new(text).parts(completes_year)
    end

    def parse(text = "-4712-01-01", completes_year = true, start = ITALY, limit: 128)
      __from_parts(Date._parse(text, completes_year, limit:), start)
    end

    def __format = "%F"

    def _strptime(text, format = __format)
      text = Primitive::DateText.checked(text, nil)
      format = Primitive.to_str(format)
      raise ArgumentError, "invalid format (not ASCII compatible)" unless format.encoding.ascii_compatible?
      return unless (parts = Primitive.strptime(text, format, Primitive::DateZone::PATTERN))

      parts[:offset] = Primitive::DateZone.offset(parts[:zone]) if parts[:zone]
      parts
    end

    def strptime(text = (absent = true), format = __format, start = ITALY)
      absent ? new : __from_parts(_strptime(text, format), start)
    end

    Primitive::DateFormats::SHAPES.each_key do |name|
      define_method(:"_#{name}") do |text, limit: 128|
        text.nil? ? {} : Primitive::DateFormats.read(name, Primitive::DateText.checked(text, limit))
      end

      define_method(name) do |text = (absent = true), start = ITALY, limit: 128|
        absent ? new : __from_parts(__send__(:"_#{name}", text, limit:), start)
      end
    end
    alias _rfc822 _rfc2822
    alias rfc822 rfc2822

    def __from_parts(parts, start)
      __valid(parts) unless parts
      start = __start(start)
      return __new_instance.__set(__day_of(parts, start) || __valid(nil), 0, 0, start) if Date.equal?(self) && !parts[:seconds]

      offset = parts[:offset].to_i
      if parts[:seconds]
        jd, seconds = (parts[:seconds] + offset + (2_440_588 * 86_400)).divmod(86_400)
      else
        jd = __valid(__day_of(parts, start))
        seconds = DateTime.__seconds(parts[:hour] || 0, parts[:min] || 0, parts[:sec] == 60 ? 59 : parts[:sec] || 0) if self <= DateTime
      end
      self <= DateTime ? __at(jd, seconds + (parts[:sec_fraction] || 0), __plausible_offset(offset), start) : __at(jd, 0, 0, start)
    end

    def __day_of(parts, start)
      return Primitive::Calendar.civil(parts[:year], parts[:mon], parts[:mday], start) if parts[:year] && parts[:mon] && parts[:mday] && !parts[:yday]

      way = Primitive::DATE_WAYS.max_by { |least| least.count { |key, _| parts[key] } }
      return (Date.today.jd if self <= DateTime && (parts[:hour] || parts[:min] || parts[:sec])) if way.none? { |key, _| parts[key] }
      return Date.today.then { |today| today.jd - today.wday + parts[:wday] } if way.size == 1

      __day_named(__completed(parts, way), start)
    end

    # The parts before the first that is given are today's, and those after it the least possible.
    def __completed(parts, least)
      today = Date.today
      current = least.keys.take_while { |key| !parts[key] }.to_h do |key|
        [key, key.start_with?("wnum") ? today.__week(key == :wnum0 ? 0 : 1) : today.__send__(key)]
      end
      least.merge(current, parts)
    end

    # The day by the first way that names one.
    def __day_named(parts, start)
      calendar = Primitive::Calendar
      year, yday, mon, mday, cwyear, cweek = parts.values_at(:year, :yday, :mon, :mday, :cwyear, :cweek)
      weekday = parts[:wday] || (parts[:cwday]&.% 7)
      (calendar.ordinal(year, yday, start) if year && yday) ||
        (calendar.civil(year, mon, mday, start) if year && mon && mday) ||
        (calendar.commercial(cwyear, cweek, parts[:cwday] || weekday.nonzero? || 7, start) if cwyear && cweek && weekday) ||
        (calendar.in_week(year, parts[:wnum0], weekday, 0, start) if year && parts[:wnum0] && weekday) ||
        (calendar.in_week(year, parts[:wnum1], weekday, 1, start) if year && parts[:wnum1] && weekday)
    end
  end
end

def DateTime.__format = "%FT%T%z"
