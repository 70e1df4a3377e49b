# A position in a String, which matches move forward. `@pattern` is that of the last attempt if it matched, else nil.
# `@previous` is where that attempt began.
class StringScanner
  class Error < StandardError; end

  # The version of CRuby's library whose interface this is.
  Version = "3.1.6".freeze
  Id = "$Id$".freeze

  def self.must_C_version = self

  def initialize(string, options = nil)
    @string = Primitive.to_str(string)
    @position = @previous = 0
    @pattern = nil
    @registers = Primitive.scan_registers
    @fixed_anchor = Hash === options && options[:fixed_anchor] ? true : false
  end

  def initialize_copy(_other)
    @registers = Primitive.scan_registers(@registers)
    self
  end

  def string = @string
  def fixed_anchor? = @fixed_anchor
  def pos = @position
  alias pointer pos
  def charpos = @string.byteslice(0, @position).length

  def string=(string)
    @string = Primitive.to_str(string)
    __move(0)
  end

  def pos=(position)
    position = Primitive.to_long(position)
    position += @string.bytesize if position < 0
    raise RangeError, "index out of range" if position < 0 || position > @string.bytesize

    @position = position
  end
  alias pointer= pos=

  def concat(more)
    @string << Primitive.to_str(more)
    self
  end
  alias << concat

  def __move(position)
    @position = position
    @pattern = nil
    self
  end

  def reset = __move(0)
  def terminate = __move(@string.bytesize)

  def unscan
    raise Error, "unscan error: can't unscan: previous match record not exist" unless @pattern

    __move(@previous)
  end

  def __attempt(pattern, advances, wants_text, anchored)
    start = @position
    stop = Primitive.scan_match(@registers, pattern, @string, start, anchored, @fixed_anchor)
    return @pattern = nil unless stop

    @pattern = pattern
    @previous = start
    @position = stop if advances
    wants_text ? @string.byteslice(start, stop - start) : stop - start
  end

  def scan(pattern) = __attempt(pattern, true, true, true)
  def skip(pattern) = __attempt(pattern, true, false, true)
  def check(pattern) = __attempt(pattern, false, true, true)
  def match?(pattern) = __attempt(pattern, false, false, true)
  def scan_full(pattern, advances, wants_text) = __attempt(pattern, advances, wants_text, true)
  def scan_until(pattern) = __attempt(pattern, true, true, false)
  def skip_until(pattern) = __attempt(pattern, true, false, false)
  def check_until(pattern) = __attempt(pattern, false, true, false)
  def exist?(pattern) = __attempt(pattern, false, false, false)
  def search_full(pattern, advances, wants_text) = __attempt(pattern, advances, wants_text, false)

  # Passes some bytes as a match, and gives back `result`. With no result, it fails.
  def __take(count, result)
    return @pattern = nil unless result

    @pattern = true
    @previous = @position
    Primitive.scan_record(@registers, @previous, @position += count)
    result
  end

  def __eos? = @position >= @string.bytesize
  alias eos? __eos?
  def rest? = !__eos?

  def getch
    char = @string.byteslice(@position, 8)[0] unless __eos?
    __take(char&.bytesize, char)
  end

  def get_byte = __take(1, __eos? ? nil : @string.byteslice(@position, 1))
  def scan_byte = __take(1, @string.getbyte(@position))
  def peek_byte = @string.getbyte(@position)

  def scan_integer(base: 10)
    raise ArgumentError, "Unsupported integer base: #{base.inspect}, expected 10 or 16" unless base == 10 || base == 16
    unless @string.encoding.ascii_compatible?
      raise Encoding::CompatibilityError, "ASCII incompatible encoding: #{@string.encoding}"
    end

    __attempt(base == 10 ? /[+-]?\d+/ : /[+-]?(?:0x)?\h+/, true, true, true)&.to_i(base)
  end

  def __slice(start, count) = @string.byteslice(start, count) || @string.byteslice(0, 0)

  def peek(count)
    count = Primitive.to_long(count)
    raise ArgumentError, "negative string size (or size too big)" if count < 0 && !__eos?

    __slice(@position, count)
  end

  def rest = __slice(@position, @string.bytesize)
  def rest_size = __eos? ? 0 : @string.bytesize - @position

  def beginning_of_line?
    @position == 0 || @string.getbyte(@position - 1) == 10 if @position <= @string.bytesize
  end
  alias bol? beginning_of_line?

  def __start(group) = Primitive.scan_group_edge(@registers, group, false)
  def __stop(group) = Primitive.scan_group_edge(@registers, group, true)
  def __count = Primitive.scan_group_count(@registers)

  def __group(group)
    start = __start(group)
    @string.byteslice(start, __stop(group) - start) if start
  end

  def __named(name)
    groups = @pattern.named_captures[name] if Regexp === @pattern
    raise IndexError, "undefined group name reference: #{name}" unless groups

    __group(groups.reverse.find { |group| __start(group) } || groups.last)
  end

  def [](group)
    return unless @pattern
    return __named(group.to_s) if Symbol === group || String === group

    group = Primitive.to_long(group)
    __group(group < 0 ? group + __count : group)
  end
  alias __at []

  def matched? = @pattern ? true : false
  def matched = @pattern && __group(0)
  def matched_size = @pattern && __stop(0) - __start(0)
  def pre_match = @pattern && @string.byteslice(0, __start(0))
  def post_match = @pattern && @string.byteslice(__stop(0), @string.bytesize)
  def size = @pattern && __count
  def captures = @pattern && (1...__count).map { |group| __group(group) }
  def values_at(*groups) = @pattern && groups.map { |group| __at(group) }
  def named_captures = Regexp === @pattern ? @pattern.names.to_h { |name| [name, __named(name)] } : {}

  def inspect
    return "#<#{self.class} >" unless @string
    return "#<#{self.class} fin>" if __eos?

    size = @string.bytesize
    after = @string.byteslice(@position, 5).b + (size - @position > 5 ? "..." : "")
    before = (@position > 5 ? "..." : "") + @string.byteslice([@position - 5, 0].max...@position).b
    "#<#{self.class} #{@position}/#{size} #{"#{before.dump} " if @position > 0}@ #{after.dump}>"
  end
end

ScanError = StringScanner::Error unless defined?(ScanError)
