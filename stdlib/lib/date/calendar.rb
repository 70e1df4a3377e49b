# Julian day numbers from and to dates. `start` is the first Gregorian day. A date that does not exist gives nil, and
# negative parts count from the end. `day_number` lets a year begin in March, which puts the leap day last.
module Primitive::Calendar
  class << self
    def day_number(year, month, day, start)
      year -= 1 if month < 3
      julian = (year * 365) + (year / 4) + (((153 * ((month + 9) % 12)) + 2) / 5) + day + 1_721_117
      gregorian = julian - (year / 100) + (year / 400) + 2
      gregorian < start ? julian : gregorian
    end

    # The year, the month and the day.
    def fields(jd, start)
      packed = Primitive.packed_date(jd, jd < start)
      [packed >> 9, (packed >> 5) & 15, packed & 31]
    end

    def civil(year, month, day, start)
      month += 13 if month < 0
      return if month < 1 || month > 12

      # Every month has these days, unless a reform is near.
      if day > 0 && day < 29
        jd = day_number(year, month, day, start)
        return jd if (jd - start).abs > 31
      end
      jd = day < 0 ? day_number(year + (month / 12), (month % 12) + 1, 1, start) + day : day_number(year, month, day, start)
      real_year, real_month, real_day = fields(jd, start)
      jd if real_year == year && real_month == month && (day < 0 || real_day == day)
    end

    def new_year(year, start) = day_number(year, 1, 1, start)

    def ordinal(year, day, start)
      days = new_year(year, start)...new_year(year + 1, start)
      jd = day < 0 ? days.end + day : days.begin + day - 1
      jd if days.cover?(jd)
    end

    # The first day of the year's ISO 8601 weeks.
    def first_monday(year, start) = (new_year(year, start) + 3) / 7 * 7

    def commercial(year, week, day, start)
      day += 8 if day < 0
      days = first_monday(year, start)...first_monday(year + 1, start)
      jd = (week < 0 ? days.end + (week * 7) : days.begin + ((week - 1) * 7)) + day - 1
      jd if day.between?(1, 7) && days.cover?(jd)
    end

    # Week one begins on the year's first `first_weekday`.
    def in_week(year, week, weekday, first_weekday, start)
      first = new_year(year, start)
      jd = first + ((first_weekday - first - 1) % 7) + ((week - 1) * 7) + ((weekday - first_weekday) % 7)
      jd if fields(jd, start)[0] == year
    end
  end
end
