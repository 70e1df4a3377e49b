# frozen_string_literal: true

# Reads the String that Time.new takes, such as "2020-12-25 00:56:17.5 +09:00".
class Primitive::TimeText
  def initialize(text)
    raise ArgumentError, "time string should have ASCII compatible encoding" unless text.encoding.ascii_compatible?

    @text = text
    @position = 0
  end

  # The year, month, day, hour, minute and second, then the digits after the point, then the zone.
  def fields
    year = take(/[-+]?\d+/) unless /\s\z/.match?(@text)
    raise ArgumentError, "can't parse: #{@text.inspect}" unless year
    raise ArgumentError, "year must be 4 or more digits: #{year}" if year.count("0-9") < 4

    month = two_digits("mon", "-") if take(/-/)
    day = two_digits("mday", "-") if month && take(/-/)
    clock = time_of_day if day && take(/(?:\s+|T)(?=\d)/)
    zone = take(/\s*\S+/)&.lstrip
    raise ArgumentError, "can't parse at:#{rest}" unless rest.empty?
    raise ArgumentError, "no time information" if month && !clock && !zone

    [year.to_i, month, day, *(clock || [0, 0, 0, ""]), zone]
  end

  private

  def rest = @text.byteslice(@position..)

  def take(pattern)
    @position = $~.byteend(0) if pattern.__match_at(@text, @position)
    $&
  end

  def two_digits(name, separator)
    digits = take(/\d\d(?!\d)/)
    return digits.to_i if digits

    raise ArgumentError,
          "two digits #{name} is expected#{" after '#{separator}'" if separator}: #{@text.byteslice(@position - 1, 11)}"
  end

  def time_of_day
    @start = @position
    hour = two_digits("hour", nil)
    min = field_after("hour", "min")
    sec = field_after("min", "sec")
    [hour, min, sec, take(/\./) ? take(/\d+/) || reject("subsecond expected after dot") : ""]
  end

  def field_after(previous, name)
    reject("fraction #{previous} is not supported") if rest.start_with?(".")
    take(/:/) ? two_digits(name, ":") : reject("missing #{name} part")
  end

  def reject(problem) = raise(ArgumentError, "#{problem}: #{@text.byteslice(@start..@position)}")
end
