# Moving from a date by days or months.
class Date
  def +(other)
    return self.class.__new_instance.__set(@jd + other, @seconds, @offset, @start) if Integer === other

    __copy(@jd, @seconds + Date.__in_seconds(other))
  end
  alias __plus +

  def -(other)
    return Rational(__instant - other.__instant, 86_400) if Date === other

    Numeric === other ? __plus(-other) : raise(TypeError, "expected numeric")
  end

  def >>(other)
    raise TypeError, "expected numeric" unless Numeric === other

    year, month = ((__year * 12) + __month - 1 + other).floor.divmod(12)
    day = __day
    day -= 1 until (jd = Primitive::Calendar.civil(year, month + 1, day, @start))
    __copy(jd)
  end

  def <<(other) = Numeric === other ? self >> -other : raise(TypeError, "expected numeric")
  def next_day(count = 1) = __plus(count)
  def prev_day(count = 1) = self - count
  def succ = __copy(@jd + 1)
  alias next succ
  def next_month(count = 1) = self >> count
  def prev_month(count = 1) = self << count
  def next_year(count = 1) = self >> (count * 12)
  def prev_year(count = 1) = self << (count * 12)

  def step(limit, by = 1)
    return to_enum(:step, limit, by) unless block_given?

    direction = (by <=> 0) or raise ArgumentError, "#{by.inspect} not comparable with 0"
    date = self
    while direction == 0 || (date <=> limit) * direction <= 0
      yield date
      date += by
    end
    self
  end

  def upto(limit, &) = block_given? ? step(limit, 1, &) : to_enum(:upto, limit)
  def downto(limit, &) = block_given? ? step(limit, -1, &) : to_enum(:downto, limit)
end
