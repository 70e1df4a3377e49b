require "strscan"

# Reads the parts of a date by a format.
class Primitive::DateReader
  COMPOUNDS = {
    "c" => "%a %b %e %H:%M:%S %Y", "D" => "%m/%d/%y", "x" => "%m/%d/%y", "F" => "%Y-%m-%d", "R" => "%H:%M",
    "r" => "%I:%M:%S %p", "T" => "%H:%M:%S", "X" => "%H:%M:%S", "v" => "%e-%b-%Y", "+" => "%a %b %e %H:%M:%S %Z %Y",
    "n" => " ", "t" => " "
  }.freeze
  PADDED = / \d|\d\d?/
  NUMBERS = {
    "d" => [:mday, PADDED, 1..31], "e" => [:mday, PADDED, 1..31], "H" => [:hour, PADDED, 0..24],
    "k" => [:hour, PADDED, 0..24], "I" => [:hour, PADDED, 1..12], "l" => [:hour, PADDED, 1..12],
    "j" => [:yday, /\d{1,3}/, 1..366], "M" => [:min, /\d\d?/, 0..59], "m" => [:mon, /\d\d?/, 1..12],
    "S" => [:sec, /\d\d?/, 0..60], "U" => [:wnum0, PADDED, 0..53], "W" => [:wnum1, PADDED, 0..53],
    "u" => [:cwday, /\d/, 1..7], "V" => [:cweek, /\d\d?/, 1..53], "w" => [:wday, /\d/, 0..6],
    "y" => [:year, /\d\d?/, 0..99], "g" => [:cwyear, /\d\d?/, 0..99], "s" => [:seconds, /-?\d+/, nil..nil]
  }.freeze
  MONTH = /#{(Date::MONTHNAMES + Date::ABBR_MONTHNAMES).compact.join("|")}/i
  WEEKDAY = /#{(Date::DAYNAMES + Date::ABBR_DAYNAMES).join("|")}/i
  ZONE = /#{Primitive::DateText::ZONE}/i

  def initialize(text)
    @text = StringScanner.new(text)
    @parts = {}
  end

  def parts(format)
    return unless follow(format)

    @parts[:leftover] = @text.rest unless @text.eos?
    %i[year cwyear].each { |key| @parts[key] += @century * 100 if @parts[key] } if @century
    @parts[:hour] = (@parts[:hour] % 12) + @half_day if @half_day && @parts[:hour]
    @parts
  end

  private

  def follow(format)
    steps = StringScanner.new(format)
    until steps.eos?
      succeeded =
        if steps.skip(/\s+/) then @text.skip(/\s*/)
        elsif steps.skip(/%[-0^#_]?(?:E(?=[cCxXyY])|O(?=[deHImMSuUVwWy])|:{1,3}(?=z))?(.)/m)
          convert(steps[1], steps.match?(/\d|%[EO]?[CDdeFGgHIjkLlMmNQRrSsTUuVvWwXxYy]/))
        else
          @text.skip(steps.getch)
        end
      return false unless succeeded
    end
    true
  end

  def number(key, pattern, range)
    value = @text.scan(pattern)&.to_i
    @parts[key] = value if value && range.cover?(value)
  end

  def read(pattern) = @text.scan(pattern)&.then { |text| yield text }

  # A number that another follows at once (`is_crowded`) has only its usual width.
  def convert(letter, is_crowded)
    case letter
    when "y", "g" then number(*NUMBERS[letter])&.then { |year| @century ||= year >= 69 ? 19 : 20 }
    when "Y", "G"
      @century = nil
      number(letter == "Y" ? :year : :cwyear, is_crowded ? /[-+]?\d{1,4}/ : /[-+]?\d+/, nil..nil)
    when "C" then read(is_crowded ? /[-+]?\d\d?/ : /[-+]?\d+/) { |digits| @century = digits.to_i }
    when "A", "a" then read(WEEKDAY) { |name| @parts[:wday] = Primitive::DateText.weekday(name) }
    when "B", "b", "h" then read(MONTH) { |name| @parts[:mon] = Primitive::DateText.month(name) }
    when "L", "N"
      digits = letter == "L" ? /\d{1,3}/ : /\d{1,9}/
      read(is_crowded ? digits : /\d+/) { |text| @parts[:sec_fraction] = Primitive::DateText.fraction(text) }
    when "P", "p" then read(/[ap](?:m|\.m\.)/i) { |half| @half_day = half.start_with?("p", "P") ? 12 : 0 }
    when "Q" then read(/-?\d+/) { |digits| @parts[:seconds] = Rational(digits.to_i, 1000) }
    when "Z", "z" then read(ZONE) { |zone| @parts.update(zone:, offset: Primitive::DateText.offset(zone)) }
    when "%" then @text.skip("%")
    else
      return number(*NUMBERS[letter]) if NUMBERS[letter]

      COMPOUNDS[letter] ? follow(COMPOUNDS[letter]) : @text.skip("%#{letter}")
    end
  end
end
