# The readers of dates. Those that begin with `_` return a Hash of the parts found, and the others make a date of it.
class Date
  # The shapes of the standard formats. A group's name is that of its part.
  module Primitive::DateFormats
    zone = '(?<zone>z|[-+]\d+(?::?\d\d)?)?'
    time = '(?<hour>\d\d):(?<min>\d\d)(?::(?<sec>\d\d)(?:[,.](?<sec_fraction>\d+))?)?'
    basic_time = '(?<hour>\d\d)(?<min>\d\d)(?:(?<sec>\d\d)(?:[,.](?<sec_fraction>\d+))?)?'
    clock = '(?<hour>\d\d):(?<min>\d\d):(?<sec>\d\d)'
    month = "(?<mon>#{Primitive::DateText::MONTH})"
    weekday = "(?<wday>#{Primitive::DateText::WEEKDAY})"
    extended = '(?:(?<year>[-+]?\d{2,})|-)-(?<mon>\d\d)?(?:-(?<mday>\d\d))?|(?<year>[-+]?\d{2,})?-(?<yday>\d{3})|' \
               '(?<cwyear>\d{4}|\d\d)?-w(?<cweek>\d\d)-(?<cwday>\d)|-w-(?<cwday>\d)'
    basic = '(?:(?<year>\d{4}|\d\d)|--)(?:(?<mon>\d\d)|-)(?<mday>\d\d)|(?<year>\d{4}|\d\d)?(?<yday>\d{3})|' \
            '(?<cwyear>\d{4}|\d\d)w(?<cweek>\d\d)(?<cwday>\d)'
    SHAPES = {
      iso8601: ["(?:#{extended})(?:t#{time}#{zone})?", "(?:#{basic})(?:t?#{basic_time}#{zone})?", "(?:#{time}|#{basic_time})#{zone}"],
      rfc3339: ["(?<year>-?\\d{4})-(?<mon>\\d\\d)-(?<mday>\\d\\d)[t\\s]#{clock}(?:\\.(?<sec_fraction>\\d+))?(?<zone>z|[-+]\\d\\d:\\d\\d)"],
      xmlschema: ["(?<year>-?\\d{4,})(?:-(?<mon>\\d\\d)(?:-(?<mday>\\d\\d))?)?(?:t#{time})?#{zone}", time + zone,
                  "--(?:(?<mon>\\d\\d)(?:-(?<mday>\\d\\d))?|-(?<mday>\\d\\d))#{zone}"],
      rfc2822: ["(?:#{weekday}\\s*,\\s+)?(?<mday>\\d\\d?)\\s+#{month}\\s+(?<year>-?\\d{2,})\\s+#{time}\\s*(?<zone>[-+]\\d{4}|[a-z]+)"],
      httpdate: ["#{weekday}\\s*,\\s+(?<mday>\\d\\d)\\s+#{month}\\s+(?<year>-?\\d{4})\\s+#{clock}\\s+(?<zone>gmt)",
                 "#{weekday}[a-z]*day\\s*,\\s+(?<mday>\\d\\d)-#{month}-(?<year>\\d\\d)\\s+#{clock}\\s+(?<zone>gmt)",
                 "#{weekday}\\s+#{month}\\s+(?<mday>\\d\\d?)\\s+#{clock}\\s+(?<year>\\d{4})"],
      jisx0301: ["(?<era>[mtshr]?)(?<year>\\d\\d)\\.(?<mon>\\d\\d)\\.(?<mday>\\d\\d)(?:t(?:#{time}#{zone})?)?"]
    }.freeze

    def self.read(name, text)
      found = (@patterns ||= {}).fetch(name) { @patterns[name] = /\A\s*(?:#{SHAPES[name].join("|")})\s*\z/i }.match(text)
      return name == :jisx0301 ? read(:iso8601, text) : {} unless found

      texts = found.named_captures(symbolize_names: true).compact
      era = texts.delete(:era)
      parts = texts.to_h { |key, part| [key, value(key, part, name)] }
      parts[:year] = Primitive::DateText.era_year(era.empty? ? "H" : era, texts[:year]) if era
      parts[:offset] = Primitive::DateText.offset(parts[:zone]) if parts[:zone]
      parts
    end

    def self.value(key, text, format)
      case key
      when :zone then text
      when :sec_fraction then Primitive::DateText.fraction(text)
      when :wday then Primitive::DateText.weekday(text)
      when :mon then Primitive::DateText.month(text) || text.to_i
      when :year, :cwyear
        return text.to_i if text.size > 3

        format == :rfc2822 ? text.to_i + (text.to_i < 50 ? 2000 : 1900) : Primitive::DateText.full_year(text.to_i)
      else text.to_i
      end
    end
  end

  class << self
    def _parse(text, completes_year = true, limit: 128)
      Primitive::DateText.new(Primitive::DateText.checked(text, limit)).parts(completes_year)
    end

    def parse(text = "-4712-01-01", completes_year = true, start = ITALY, limit: 128)
      __from_parts(Date._parse(text, completes_year, limit:), start)
    end

    def __format = "%F"
    def _strptime(text, format = __format) = Primitive::DateReader.new(Primitive.to_str(text)).parts(Primitive.to_str(format))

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
      __valid(parts)
      offset = parts[:offset].to_i
      if parts[:seconds]
        jd, seconds = (parts[:seconds] + offset + (2_440_588 * 86_400)).divmod(86_400)
      else
        jd = __valid(__day_of(parts, start))
        seconds = DateTime.__seconds(0, parts[:hour] || 0, parts[:min] || 0, parts[:sec] == 60 ? 59 : parts[:sec] || 0) if self <= DateTime
      end
      self <= DateTime ? __at(jd, seconds + (parts[:sec_fraction] || 0), offset, start) : __at(jd, 0, 0, start)
    end

    # The parts before the first that is given are today's, and those after it the least possible.
    def __completed(parts, least)
      missing = least.keys.take_while { |key| !parts[key] }
      today = Date.today unless missing.empty?
      least.map do |key, value|
        next parts[key] || value unless missing.include?(key)

        key.start_with?("wnum") ? today.strftime(key == :wnum0 ? "%U" : "%W").to_i : today.__send__(key)
      end
    end

    def __day_of(parts, start)
      calendar = Primitive::Calendar
      weekday = parts[:wday] || (parts[:cwday]&.% 7)
      if parts[:yday] && !(parts[:mon] && parts[:mday])
        calendar.ordinal(*__completed(parts, { year: 0, yday: 1 }), start)
      elsif parts[:mon] || parts[:mday]
        calendar.civil(*__completed(parts, { year: 0, mon: 1, mday: 1 }), start)
      elsif parts[:cwyear] || parts[:cweek] || (parts[:cwday] && !parts[:wnum0] && !parts[:wnum1])
        calendar.commercial(*__completed({ cwday: weekday && (weekday.nonzero? || 7), **parts }, { cwyear: 0, cweek: 1, cwday: 1 }), start)
      elsif (first = %i[wnum0 wnum1].index { |key| parts[key] })
        calendar.in_week(*__completed(parts, { year: 0, "wnum#{first}": 0 }), weekday || first, first, start)
      elsif parts[:year] then calendar.new_year(parts[:year], start)
      elsif weekday then Date.today.then { |today| today.jd - today.wday + weekday }
      elsif self <= DateTime && (parts[:hour] || parts[:min] || parts[:sec]) then Date.today.jd
      end
    end
  end
end

def DateTime.__format = "%FT%T%z"
