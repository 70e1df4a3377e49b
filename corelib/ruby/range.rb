# Range: making, comparing and printing. The Rust side reads the fields `begin`, `end` and `exclude_end`.
class Range
  def self.__literal(first, last, exclude_end) = __new_instance.__set_bounds(first, last, exclude_end).__freeze

  def initialize(first, last, exclude_end = false)
    __check_uninitialized
    __set_bounds(first, last, exclude_end ? true : false)
    __freeze if Primitive.same?(__class, Range)
  end

  def initialize_copy(other)
    return self if Primitive.same?(self, other)

    Primitive.check_frozen(self)
    Primitive.check_same_class(self, other)
    @begin = other.__begin
    @end = other.__end
    @exclude_end = other.__exclude_end?
    self
  end

  def begin = @begin
  def end = @end
  def exclude_end? = @exclude_end ? true : false
  alias __begin begin
  alias __end end
  alias __exclude_end? exclude_end?

  def ==(other)
    return true if Primitive.same?(self, other)
    return false unless Range === other && __exclude_end? == other.__exclude_end?

    Primitive.members_equal?(@begin, other.__begin, self, other) &&
      Primitive.members_equal?(@end, other.__end, self, other)
  end

  def eql?(other)
    return true if Primitive.same?(self, other)
    return false unless Range === other && __exclude_end? == other.__exclude_end?

    Primitive.members_eql?(@begin, other.__begin, self, other) && Primitive.members_eql?(@end, other.__end, self, other)
  end

  def hash = Primitive.hash_members(self, Range, @begin, @end, @exclude_end)

  def to_s = "#{@begin}#{__dots}#{@end}"

  def inspect
    Primitive.recursive(:inspect, self) do |is_recursive|
      next "(... #{__dots} ...)" if is_recursive

      first = Primitive.inspect(@begin) unless @begin.nil? && !@end.nil?
      last = Primitive.inspect(@end) unless @end.nil? && !@begin.nil?
      "#{first}#{__dots}#{last}"
    end
  end

  def __set_bounds(first, last, exclude_end)
    __check_bounds(first, last) unless Integer === first && Integer === last
    @begin = first
    @end = last
    @exclude_end = exclude_end
    self
  end

  def __check_bounds(first, last)
    return if Primitive.same?(first, nil) || Primitive.same?(last, nil)

    raise ArgumentError, "bad value for range" if Primitive.same?(first <=> last, nil)
  end

  def __check_uninitialized
    Primitive.check_frozen(self)
    raise NameError.new("'initialize' called twice", :initialize, receiver: self) unless @exclude_end.nil?
  end

  def __dots = @exclude_end ? "..." : ".."

  # -1, 0 or 1, and 2 for values that cannot be compared.
  def __compare(a, b)
    result = a <=> b
    Primitive.same?(result, nil) ? 2 : Primitive.order(result, a, b)
  end
end
Primitive.expect_fields(Range, 3)
