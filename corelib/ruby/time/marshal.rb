# frozen_string_literal: true

# Marshal's form of a Time: two words of fields in UTC, then how far the year is beyond their range. The rest travels
# as fields of that String.
class Time
  private

  def _dump(_limit = nil)
    time = Primitive.utc_time(__seconds)
    years = (time.year - 1900).clamp(0, 0xffff)
    high = (1 << 31) | (utc? ? 1 << 30 : 0) | (years << 14) | ((time.month - 1) << 10) | (time.day << 5) | time.hour
    bytes = [high, (time.min << 26) | (time.sec << 20) | usec].pack("VV")
    beyond = (time.year - 1900 - years).abs.digits(256)
    bytes << Marshal.dump(beyond.size).byteslice(3..) << beyond.pack("C*") unless beyond == [0]
    Primitive.copy_dumped_fields(self, bytes)
    __dumped_fields.each { |name, value| Primitive.set_dumped_field(bytes, name, value) }
    bytes
  end

  def __dumped_fields
    fields = {}
    nanos = __nanos % 1000
    fields.update(nano_num: nanos.numerator, nano_den: nanos.denominator) unless nanos == 0
    fields[:submicro] = [nanos.floor.to_s.rjust(3, "0")].pack("H*").delete_suffix("\0") if nanos >= 1
    fields[:offset] = __offset unless utc?
    fields.update(zone: @kind == :object ? @zone.name : zone)
  end

  class << self
    private

    def _load(bytes)
      bytes = Primitive.to_str(bytes)
      raise TypeError, "marshaled time format differ" if bytes.bytesize < 8

      high, low = bytes.unpack("VV")
      time = high[31] == 0 ? __load_timestamp(high, low) : __load_fields(bytes, high, low)
      Primitive.copy_dumped_fields(bytes, time)
    end

    def __load_timestamp(seconds, usec) = __new_instance.__set((seconds * 1_000_000_000) + (usec * 1000), :local)

    def __load_fields(bytes, high, low)
      year = __dumped_year(bytes, (high >> 14) & 0xffff)
      month = (high >> 10) & 15
      seconds = Primitive.month_start(year + (month / 12), (month % 12) + 1) + ((((high >> 5) & 31) - 1) * 86_400) +
                ((high & 31) * 3600) + ((low >> 26) * 60) + ((low >> 20) & 63)
      nanos = Primitive.simplest((seconds * 1_000_000_000) + ((low & 0xfffff) * 1000) + __dumped_nanos(bytes))
      offset = Primitive.dumped_field(bytes, :offset)
      return __new_instance.__set(nanos, high[30] == 1 ? :utc : :local) unless high[30] == 0 && Numeric === offset

      name = Primitive.dumped_field(bytes, :zone)
      zone = __find_zone(name) if name
      return __new_instance.__set(nanos, zone) if zone

      offset = Primitive.check_utc_offset(Primitive.exact(offset))
      __new_instance.__fill(nanos, :fixed, offset, (name if String === name), false)
    end

    def __dumped_year(bytes, years)
      return 1900 + years if bytes.bytesize == 8

      beyond = Marshal.load("\x04\b\"".b << bytes.b.byteslice(8..)).reverse.unpack1("H*").to_i(16)
      1900 + years + (years == 0 ? -beyond : beyond)
    end

    def __dumped_nanos(bytes)
      numerator = Primitive.dumped_field(bytes, :nano_num)
      denominator = Primitive.dumped_field(bytes, :nano_den)
      return Rational(Primitive.exact(numerator), Primitive.exact(denominator)) if numerator

      digits = Primitive.dumped_field(bytes, :submicro)
      digits ? Primitive.to_str(digits).unpack1("H3").ljust(3, "0").to_i : 0
    end
  end
end
