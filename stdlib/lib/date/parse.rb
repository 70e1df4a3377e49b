# Finds the parts of a date in free text. Each rule cuts out what it has understood, so that later ones see the rest.
class Primitive::DateText
  MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)".freeze
  WEEKDAY = "(?:sun|mon|tue|wed|thu|fri|sat)".freeze
  ERA = '(?:c(?:e|\.e\.)|b(?:ce|\.c\.e\.)|a(?:d|\.d\.)|b(?:c|\.c\.))(?![a-z])'.freeze
  ORDINAL = "(?:st|nd|rd|th)".freeze
  CLOCK = /
    (?<!\d)(\d+)
    (?: \s*:\s*(\d+)(?:\s*:\s*(\d+)(?:[,.](\d*))?(?:s\b)?)?
      | \s*h(?:\s*(\d+)(?:m(?:\s*(\d+)s)?)?|\b)
      | (?=\s*[ap](?:m\b|\.m\.)) )
    (?:\s*([ap])(?:m\b|\.m\.))?
    (?:\s*(#{Primitive::DateZone::PATTERN}))?
  /ix

  class << self
    # The parts of a text that has one of the commonest shapes, or nil.
    def common(text, takes_words)
      return unless (parts = Primitive.common_date(text, takes_words))

      parts[:sec_fraction] &&= fraction(parts[:sec_fraction])
      parts[:offset] = Primitive::DateZone.offset(parts[:zone]) if parts[:zone]
      parts
    end

    def month(name) = Date::ABBR_MONTHNAMES.index(name[0, 3].capitalize)
    def weekday(name) = Date::ABBR_DAYNAMES.index(name[0, 3].capitalize)
    def fraction(digits) = Rational(digits.to_i, 10**digits.size)
    def full_year(year) = year + (year >= 69 ? 1900 : 2000)
    def era_year(letter, year) = Primitive::ERAS.assoc(letter.upcase).last + year.to_i

    def checked(text, limit)
      text = Primitive.to_str(text)
      raise ArgumentError, "string length (#{text.size}) exceeds the limit #{limit}" if limit && text.size > limit
      raise ArgumentError, "invalid string (not ASCII compatible)" unless text.encoding.ascii_compatible?

      text
    end
  end

  def initialize(text)
    @text = text.gsub(%r{[^-+',./:@[:alnum:]\[\]]+}, " ")
    @parts = {}
  end

  def parts(completes_year)
    has_words = @text.match?(/[[:alpha:]]/)
    cut(/\b(#{WEEKDAY})[^-\/\d\s]*/io) { |name| @parts[:wday] = self.class.weekday(name) } if has_words
    clock if @text.match?(/\d\s*[:hapHAP]/)
    (has_words && (day_first || month_first)) || separated || era_date || weeks_and_ordinals || lone_part || digits
    cut(/\b(?:bce?\b|b\.c\.(?:e\.)?)/i) { @before_christ = true } if has_words
    leftover
    %i[year cwyear].each do |key|
      next unless (year = @parts[key])

      if @before_christ then @parts[key] = 1 - year
      elsif completes_year && !@year_is_whole && year.between?(0, 99) then @parts[key] = self.class.full_year(year)
      end
    end
    @parts[:offset] ||= Primitive::DateZone.offset(@parts[:zone]) if @parts[:zone]
    @parts
  end

  private

  def cut(pattern)
    return false unless (found = pattern.match(@text))

    @text = "#{found.pre_match} #{found.post_match}"
    yield(*found.captures)
    true
  end

  def set(**numbers) = numbers.each { |key, digits| store(key, digits) }

  def store(key, digits)
    @parts[key] = Integer === digits ? digits : digits.delete("'").to_i if digits
  end

  def clock
    cut(CLOCK) do |hour, min, sec, fraction, marked_min, marked_sec, half, zone|
      hour = (hour.to_i % 12) + (half.casecmp?("p") ? 12 : 0) if half
      set(hour:, min: min || marked_min, sec: sec || marked_sec)
      @parts[:sec_fraction] = self.class.fraction(fraction) if fraction && !fraction.empty?
      @parts[:zone] = zone if zone
    end
  end

  def year_like?(text) = text && (text.start_with?("'") || (text.size > 2 && text[/\d+/].size > 2))

  # Takes three numbers that are probably in this order, unless another can only be the year.
  def date(year, mon, mday)
    year, mon, mday = mday, year, mon if year && mon && !mday && String === mon
    year, mday = mday, nil if !year && year_like?(mday)
    year, mday = mday, year if year&.match?(/\d\D/)
    year, mon, mday = mon, mday, year if String === mon && year_like?(mon)
    year, mday = mday, year if year_like?(mday)
    @year_is_whole = year && !year.start_with?("'") && year.match?(/[-+]|\d{3}/)
    store(:year, year)
    store(:mon, String === mon ? mon.delete("-+") : mon)
    store(:mday, mday&.delete("-+"))
  end

  def named_date(year, name, mday, era)
    @before_christ = era&.start_with?("b", "B")
    date(year, self.class.month(name), mday)
  end

  def day_first
    cut(/('?(?<!\d)\d+)[^-\d\s]*\s*(#{MONTH})[^-\d\s']*(?:\s*(#{ERA})?\s*('?-?\d+(?:#{ORDINAL}\b)?))?/io) do |mday, name, era, year|
      named_date(year, name, mday, era)
    end
  end

  def month_first
    cut(/\b(#{MONTH})[^-\d\s']*\s*('?\d+)[^-\d\s']*(?:\s*,?\s*(#{ERA})?\s*('?-?\d+))?/io) do |name, mday, era, year|
      named_date(year, name, mday, era)
    end
  end

  def era_date
    cut(/\b([mtshr])(\d+)\.(\d+)\.(\d+)/i) { |letter, year, mon, mday| set(year: self.class.era_year(letter, year), mon:, mday:) }
  end

  def separated
    cut(/('?[-+]?(?<!\d)\d+)-(\d+)-('?-?\d+)/) { |*numbers| date(*numbers) } || era_date ||
      cut(/('?-?(?<!\d)\d+)-(#{MONTH})[^-.]*-('?-?\d+)/io) { |mday, name, year| named_date(year, name, mday, nil) } ||
      cut(/\b(#{MONTH})[^-.]*-('?-?\d+)(?:-('?-?\d+))?/io) { |name, mday, year| named_date(year, name, mday, nil) } ||
      cut(%r{('?-?(?<!\d)\d+)/\s*('?\d+)(?:\D\s*('?-?\d+))?}) { |*numbers| date(*numbers) } ||
      cut(/('?-?(?<!\d)\d+)\.\s*('?\d+)\.\s*('?-?\d+)/) { |*numbers| date(*numbers) }
  end

  def weeks_and_ordinals
    cut(/\b(\d{2}|\d{4})?-?w(\d\d)(?:-?(\d))?\b/i) { |cwyear, cweek, cwday| set(cwyear:, cweek:, cwday:) } ||
      cut(/-w-(\d)\b/i) { |cwday| set(cwday:) } ||
      cut(/--(\d\d)?-(\d\d)\b/) { |mon, mday| set(mon:, mday:) } ||
      cut(/--(\d\d)(\d\d)?\b/) { |mon, mday| set(mon:, mday:) } ||
      cut(/(?<![,.])\b(\d{2}|\d{4})-(\d{3})\b/) { |year, yday| set(year:, yday:) } ||
      cut(/\B-(\d{3})\b/) { |yday| set(yday:) }
  end

  def lone_part
    cut(/'(\d+)\b/) { |year| set(year:) } ||
      cut(/\b(#{MONTH})\S*/io) { |name| set(mon: self.class.month(name)) } ||
      cut(/(?<!\d)(\d+)#{ORDINAL}\b/io) { |mday| set(mday:) }
  end

  # The widths of the parts that so many digits in a row stand for.
  LAYOUTS = {
    2 => { mday: 2 }, 3 => { yday: 3 }, 4 => { mon: 2, mday: 2 }, 5 => { year: 2, yday: 3 },
    6 => { year: 2, mon: 2, mday: 2 }, 7 => { year: 4, yday: 3 }, 8 => { year: 4, mon: 2, mday: 2 },
    10 => { year: 2, mon: 2, mday: 2, hour: 2 }, 12 => { year: 4, mon: 2, mday: 2, hour: 2, min: 2 },
    14 => { year: 4, mon: 2, mday: 2, hour: 2, min: 2, sec: 2 }
  }.freeze

  def digits
    cut(/('?-?)(?<!\d)(\d{2,14})(?:\s*t?\s*(\d{2,6})?(?:[,.](\d*))?)?(?:\s*(z\b|[-+]\d{1,4}\b|\[[-+]?\d[^\]]*\]))?/i) do |sign, run, time, fraction, zone|
      if fraction && !time then backwards(run, %i[sec min hour mday mon year])
      else
        @year_is_whole = LAYOUTS.dig(run.size, :year) == 4
        LAYOUTS[run.size]&.each { |key, width| set(key => run.slice!(0, width)) }
      end
      @parts[:year] *= -1 if @parts[:year] && sign.end_with?("-")
      if time && fraction then backwards(time, %i[sec min hour]) if time.size.even?
      elsif time&.size&.even? then set(**%i[hour min sec].zip(time.scan(/../)).to_h)
      end
      @parts[:sec_fraction] = self.class.fraction(fraction) if fraction
      zone&.start_with?("[") ? bracketed(zone[1..-2]) : zone && (@parts[:zone] = zone)
    end
  end

  # Digits before a fraction end in seconds.
  def backwards(run, keys)
    @year_is_whole ||= run.size == 14
    keys.each { |key| set(key => key == :year ? run : run.slice!([run.size - 2, 0].max..)) unless run.empty? }
  end

  # Such as `[-5:EST]`.
  def bracketed(zone)
    hours, name = zone.split(":", 2)
    @parts[:zone] = name || hours
    @parts[:offset] = Primitive::DateZone.offset(hours.match?(/\A\d/) ? "+#{hours}" : hours)
  end

  # A last small number is the day if there is a time, and the hour if there is a day.
  def leftover
    cut(/\A\s*(\d{1,2})\s*\z/) do |number|
      if @parts[:hour] && !@parts[:mday] then set(mday: number) if number.to_i.between?(1, 31)
      elsif @parts[:mday] && !@parts[:hour] then set(hour: number) if number.to_i <= 24
      end
    end
  end
end
