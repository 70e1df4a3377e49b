# Pseudo-random numbers. The class itself, like `Kernel#rand`, draws from `Primitive::RANDOM_SOURCE`.
Primitive::RANDOM_SOURCE = Primitive.random_source

class Random < Class.new
  Base = superclass

  # Numbers within a limit, for whatever has `bytes`. A generator replaces the three ways to draw.
  module Formatter
    def random_number(limit = 0)
      return __fraction if NilClass === limit

      __refuse(limit) unless Numeric === limit || Range === limit || Primitive.responds?(limit, :to_int)
      __within(limit) || __fraction
    end
    alias rand random_number

    def __below(limit)
      bits = (limit - 1).bit_length
      number = __bits(bits) until number && number < limit
      number
    end

    def __fraction = Math.ldexp(__bits(53), -53)
    def __closed_fraction = Math.ldexp(__below(2**53 + 1), -53)

    def __bits(count)
      size = (count + 7) / 8
      random = size == 0 ? "" : Primitive.to_str(bytes(size))
      raise RangeError, "random data too short" if random.bytesize < size

      random.unpack1("H*").to_i(16) & ((1 << count) - 1)
    end

    def __rand(limit) = (!(NilClass === limit) && __within(limit)) || __refuse(limit)
    def __refuse(limit) = raise(ArgumentError, "invalid argument - #{limit}")

    # A number below `limit`, or in that Range. It is nil if there is none.
    def __within(limit)
      return __in_range(limit) if Range === limit
      return __finite(limit) > 0.0 ? __fraction * limit : (__fraction if limit == 0) if Float === limit

      limit = Primitive.to_int(limit)
      __below(limit) if limit > 0
    end

    def __in_range(range)
      first = range.begin
      last = range.end
      return __in_other_range(range, first, last) unless Integer === first && Integer === last

      count = range.exclude_end? ? last - first : last - first + 1
      first + __below(count) if count > 0
    end

    def __in_other_range(range, first, last)
      raise Errno::EDOM if NilClass === first || NilClass === last
      raise TypeError, "no implicit conversion of Range into Integer" unless Primitive.responds?(last, :-)

      span = last - first
      count = !(Float === span) && Primitive.try_convert(span, Integer, :to_int)
      return __in_float_range(first, last, Primitive.to_float(span), range.exclude_end?) unless count

      count += 1 unless range.exclude_end?
      first + __below(count) if count > 0
    end

    def __in_float_range(first, last, span, exclude_end)
      return __in_vast_range(first, last, exclude_end) unless span.finite?
      return if span < 0.0 || (span == 0 && exclude_end)

      first + (span == 0 ? 0.0 : (exclude_end ? __fraction : __closed_fraction) * span)
    end

    # The distance between the ends is too large for a Float, but half of it is not.
    def __in_vast_range(first, last, exclude_end)
      first = __finite(Primitive.to_float(first)) / 2
      last = __finite(Primitive.to_float(last)) / 2
      ((exclude_end ? __fraction : __closed_fraction) - 0.5) * (last - first) * 2 + (first + last) if first < last
    end

    def __finite(float) = float.finite? ? float : raise(Errno::EDOM)
  end

  # What every generator has.
  class Base
    include Formatter
    extend Formatter

    def initialize(seed = (no_seed = true))
      @source = Primitive.random_source
      Primitive.reseed(@source, Primitive.to_int(seed)) unless no_seed
    end

    def rand(limit = (no_limit = true))
      return __fraction if no_limit

      Integer === limit && limit > 0 ? __below(limit) : __rand(limit)
    end

    def seed = Primitive.random_seed(__source)
    def bytes(count) = Primitive.random_bytes(__source, count)

    def __source = @source ||= Primitive.random_source
    def __below(limit) = Primitive.random_integer(__source, limit)
    def __fraction = Primitive.random_fraction(__source)
    def __closed_fraction = Primitive.random_closed_fraction(__source)
  end

  class << self
    def rand(limit = (no_limit = true))
      return __fraction if no_limit

      Integer === limit && limit > 0 ? __below(limit) : __rand(limit)
    end

    def srand(seed = (no_seed = true))
      seed = no_seed ? nil : Primitive.to_int(seed)
      previous = Primitive.random_seed(Primitive::RANDOM_SOURCE)
      Primitive.reseed(Primitive::RANDOM_SOURCE, seed)
      previous
    end
    alias __srand srand

    def seed = Primitive.random_seed(Primitive::RANDOM_SOURCE)
    def new_seed = Primitive.new_seed
    def bytes(count) = Primitive.random_bytes(Primitive::RANDOM_SOURCE, count)
    def urandom(count) = Primitive.system_random_bytes(count)

    def __source = Primitive::RANDOM_SOURCE
    def __below(limit) = Primitive.random_integer(Primitive::RANDOM_SOURCE, limit)
    def __fraction = Primitive.random_fraction(Primitive::RANDOM_SOURCE)
    def __closed_fraction = Primitive.random_closed_fraction(Primitive::RANDOM_SOURCE)

    private

    def state = Primitive.random_state(Primitive::RANDOM_SOURCE)[0]
    def left = Primitive.random_state(Primitive::RANDOM_SOURCE)[1]
  end

  def ==(other) = Primitive.same?(Primitive.class_of(self), Primitive.class_of(other)) && __state == other.__state

  def __state = Primitive.random_state(__source)

  def __restore(state, left = 1, seed = 0)
    @source = Primitive.random_source
    Primitive.restore_random_state(@source, state, left, seed)
    self
  end

  private

  def initialize_copy(other) = super.__restore(*other.__state)
  def state = __state[0]
  def left = __state[1]
  def marshal_dump = __state

  def marshal_load(dump)
    Primitive.check_type(dump, Array)
    raise ArgumentError, "wrong dump data" unless dump.size.between?(1, 3)

    __restore(*dump)
  end
end
