# A decimal as another kind of number, or as text.
class BigDecimal
  def split = [sign <=> 0, finite? ? __digits.abs.to_s : __special.abs.to_s, 10, exponent]

  def to_r
    __check_finite if __special
    (shift = __shift) >= 0 ? __digits * (10r**shift) : Primitive.rational(__digits, 10**-shift)
  end

  def to_i
    __check_finite if __special
    digits = __digits
    shift = __shift
    return digits * (10**shift) if shift >= 0

    -shift > digits.bit_length ? 0 : digits.abs / (10**-shift) * (digits <=> 0)
  end
  alias to_int to_i

  def to_f
    return __special if __special

    digits = __digits
    places = -__shift
    return digits.to_f / (10**places) if digits.bit_length < 54 && places >= 0 && places <= 18 # Both are exact.

    float = exponent.abs > 400 ? __stand_in * (exponent > 0 ? Float::INFINITY : 0.0) : __text("", false).to_f
    trap = float.infinite? ? EXCEPTION_OVERFLOW : EXCEPTION_UNDERFLOW
    raise FloatDomainError, "BigDecimal to Float conversion" if (float.infinite? || float == 0) && BigDecimal.__traps.anybits?(trap)

    float
  end

  def to_s(format = nil)
    return __text("", false) if format.nil?
    return __text("", true) if format == "F"

    format = String === format ? format : Primitive.to_long(format).then { |size| size > 0 ? size.to_s : raise(ArgumentError, "argument must be positive") }
    plus, group, plain = format.match(/\A([+ ]?)\s*(\d*)\s*(f)?/i).captures
    text = __text(plus, plain)
    return text if (group = group.to_i) == 0

    text.sub(/(\d+)\.(\d+)/) { "#{__grouped($1.reverse, group).reverse}.#{__grouped($2, group)}" }
  end

  def inspect = __text("", false)
  def _dump(_depth = nil) = "#{__stored_digits}:#{__text("", false)}".b
  def __grouped(digits, size) = size < digits.size ? digits.chars.each_slice(size).map(&:join).join(" ") : digits

  def __text(plus, is_plain)
    prefix = sign < 0 ? "-" : plus
    return __digits_text(prefix, is_plain) unless __special

    "#{prefix unless nan?}#{__special.abs}".force_encoding(Encoding::US_ASCII)
  end
end
