class BigDecimal
  # Rounded to some significant digits, or with 0 to the limit if there is one.
  def __within(digits)
    digits = BigDecimal.__limit if digits == 0
    digits == 0 ? self : __round_to_digits(digits, BigDecimal.__rounding)
  end

  def round(places = (absent = true), mode = (default = true))
    return round(0, places) if Hash === places
    return __round(0, BigDecimal.__rounding).to_i if absent

    places = Primitive.to_long(places)
    rounded = __round(places, default ? BigDecimal.__rounding : BigDecimal.__rounding_from(mode))
    default && places < 1 ? rounded.to_i : rounded
  end

  def __cut(places, mode) = places ? __round(Primitive.to_long(places), mode) : __round(0, mode).to_i
  def truncate(places = nil) = __cut(places, ROUND_DOWN)
  def floor(places = nil) = __cut(places, ROUND_FLOOR)
  def ceil(places = nil) = __cut(places, ROUND_CEILING)
  def fix = __round(0, ROUND_DOWN)

  def frac
    return self if __special

    __shift < 0 ? __sum(-fix) : BigDecimal.__special(__stand_in * 0.0)
  end
end
