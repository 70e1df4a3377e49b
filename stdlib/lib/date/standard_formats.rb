# The shapes of the standard formats. A group's name is that of its part.
module Primitive::DateFormats
  zone = '(?<zone>z|[-+]\d\d(?::?\d\d)?)?'
  colon_zone = '(?<zone>z|[-+]\d\d:\d\d)'
  time = '(?<hour>\d\d):(?<min>\d\d)(?::(?<sec>\d\d)(?:[,.](?<sec_fraction>\d+))?)?'
  basic_time = '(?<hour>\d\d)(?<min>\d\d)(?:(?<sec>\d\d)(?:[,.](?<sec_fraction>\d+))?)?'
  clock = '(?<hour>\d\d):(?<min>\d\d):(?<sec>\d\d)'
  exact_clock = "#{clock}(?:\\.(?<sec_fraction>\\d+))?"
  month = "(?<mon>#{Primitive::DateText::MONTH})"
  weekday = "(?<wday>#{Primitive::DateText::WEEKDAY})"
  extended = '(?:(?<year>[-+]?\d{2,})|-)-(?<mon>\d\d)?(?:-(?<mday>\d\d))?|(?<year>[-+]?\d{2,})?-(?<yday>\d{3})|' \
             '(?<cwyear>\d{4}|\d\d)?-w(?<cweek>\d\d)-(?<cwday>\d)|-w-(?<cwday>\d)'
  basic = '(?:(?<year>[-+]?\d{4}|\d\d)|--)(?:(?<mon>\d\d)|-)(?<mday>\d\d)|(?<year>[-+]?\d{4}|\d\d)(?<yday>\d{3})|' \
          '-(?<yday>\d{3})|(?:(?<cwyear>\d{4}|\d\d)|-)w(?:(?<cweek>\d\d)|-)(?<cwday>\d)'
  SHAPES = {
    iso8601: ["(?:#{extended})(?:t#{time}#{zone})?", "(?:#{basic})(?:t?#{basic_time}#{zone})?", "#{time}#{zone}", "#{basic_time}#{zone}"],
    rfc3339: ["(?<year>-?\\d{4})-(?<mon>\\d\\d)-(?<mday>\\d\\d)[t\\s]#{exact_clock}#{colon_zone}"],
    xmlschema: ["(?<year>-?\\d{4,})(?:-(?<mon>\\d\\d)(?:-(?<mday>\\d\\d))?)?(?:t#{exact_clock})?#{colon_zone}?",
                "#{exact_clock}#{colon_zone}?",
                "--(?:(?<mon>\\d\\d)(?:-(?<mday>\\d\\d))?|-(?<mday>\\d\\d))#{colon_zone}?"],
    rfc2822: ["(?:#{weekday}\\s*,\\s+)?(?<mday>\\d\\d?)\\s+#{month}\\s+(?<year>-?\\d{2,})\\s+#{time}\\s*(?<zone>[-+]\\d{4}|[a-z]+)"],
    httpdate: ["#{weekday}\\s*,\\s+(?<mday>\\d\\d)\\s+#{month}\\s+(?<year>-?\\d{4})\\s+#{clock}\\s+(?<zone>gmt)",
               "#{weekday}[a-z]*day\\s*,\\s+(?<mday>\\d\\d)-#{month}-(?<year>\\d\\d)\\s+#{clock}\\s+(?<zone>gmt)",
               "#{weekday}\\s+#{month}\\s+(?<mday>\\d\\d?)\\s+#{clock}\\s+(?<year>\\d{4})"],
    jisx0301: ["(?<era>[mtshr]?)(?<year>\\d\\d)\\.(?<mon>\\d\\d)\\.(?<mday>\\d\\d)(?:t(?:#{time}#{zone})?)?"]
  }.freeze

  def self.read(name, text)
    parts = Primitive::DateText.common(text, false) if name == :iso8601 || name == :xmlschema || name == :rfc3339
    return parts if parts && (name != :rfc3339 || parts[:zone])

    found = (@patterns ||= {}).fetch(name) { @patterns[name] = /\A\s*(?:#{SHAPES[name].join("|")})\s*\z/i }.match(text)
    return name == :jisx0301 ? read(:iso8601, text) : {} unless found

    texts = found.named_captures(symbolize_names: true).compact
    era = texts.delete(:era)
    parts = texts.to_h { |key, part| [key, value(key, part, name)] }
    parts[:year] = Primitive::DateText.era_year(era.empty? ? "H" : era, texts[:year]) if era
    parts[:offset] = Primitive::DateZone.offset(parts[:zone]) if parts[:zone]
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
