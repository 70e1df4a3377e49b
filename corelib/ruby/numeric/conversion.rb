# `Integer()` and `Float()`, and the conversions that `format` makes.
module Kernel
  def Integer(value, base = (no_base = true), exception: true)
    return value if Integer === value && no_base && Primitive.same?(exception, true)

    base = no_base ? 0 : Primitive.to_c_int(base)
    Primitive.exception_option(exception) ? Primitive.integer(value, base) : Primitive.integer_or_nil(value, base)
  end

  def Float(value, exception: true)
    Primitive.exception_option(exception) ? Primitive.float(value) : Primitive.float_or_nil(value)
  end

  module_function :Integer, :Float
end

class << Primitive
  def exception_option(option)
    return option if Primitive.same?(option, true) || Primitive.same?(option, false)

    raise ArgumentError, "expected true or false as exception: #{Primitive.inspect(option)}"
  end

  # The block's result, or nil if it raises.
  def unless_raising
    yield
  rescue StandardError
    nil
  end

  def integer(value, base = 0)
    source = integer_source(value, base)
    raise ArgumentError, "base specified for non string value" if base != 0 && !(String === source)

    case source
    when Integer then source
    when String then parse_integer(source, base) || raise(ArgumentError, "invalid value for Integer(): #{source.inspect}")
    when nil then raise TypeError, "can't convert nil into Integer"
    else convert(source, Integer, :to_i)
    end
  end

  def integer_or_nil(value, base)
    source = integer_source(value, base)
    return parse_integer(source, base) if String === source

    unless_raising { convert(source, Integer, :to_i) } unless base != 0 || Primitive.same?(source, nil)
  end

  # The Integer or the String that `value` stands for, or else `value`.
  def integer_source(value, base)
    return value if String === value || Integer === value || Float === value

    integer = base == 0 && unless_raising { try_convert(value, Integer, :to_int) }
    integer || try_convert(value, String, :to_str) || value
  end

  def float(value)
    return value if Float === value
    return to_float(value) if Integer === value
    raise TypeError, "can't convert #{value.inspect} into Float" if NilClass === value

    text = try_convert(value, String, :to_str)
    text ? parse_float(text) || invalid_float(text) : convert(value, Float, :to_f)
  end

  def float_or_nil(value)
    String === value ? parse_float(value) : unless_raising { float(value) }
  end

  def invalid_float(text)
    raise ArgumentError, "string for Float contains null byte" if text.b.include?("\0")

    raise ArgumentError, "invalid value for Float(): #{text.inspect}"
  end

  # For a Rational, its digits up to that many after the point, as an Integer.
  def scaled_digits(number, precision)
    (number * 10**precision).round if Rational === number
  end

  def unused_format_arguments
    raise ArgumentError, "too many arguments for format string" if $DEBUG

    warn_verbose("too many arguments for format string")
  end
end
