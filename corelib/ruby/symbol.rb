# Interned names, which answer many of String's questions about their text.
class Symbol
  class << self
    undef_method :new

    def allocate = Primitive.no_allocator(self)
  end

  def to_sym = self
  alias intern to_sym

  def to_proc = Primitive.symbol_proc(self)

  def length = __text.length
  alias size length

  def empty? = __text.empty?

  def [](index, count = (absent = true)) = absent ? __text[index] : __text[index, count]
  alias slice []

  def start_with?(*prefixes) = __text.start_with?(*prefixes)

  def end_with?(*suffixes) = __text.end_with?(*suffixes)

  def =~(pattern) = __text =~ pattern

  def match(...) = __text.match(...)

  def match?(...) = __text.match?(...)

  def casecmp(other) = (__text.casecmp(other.__text) if Symbol === other)

  def casecmp?(other) = (__text.casecmp?(other.__text) if Symbol === other)

  def upcase(*options) = __text.upcase(*options).to_sym

  def downcase(*options) = __text.downcase(*options).to_sym

  def capitalize(*options) = __text.capitalize(*options).to_sym

  def swapcase(*options) = __text.swapcase(*options).to_sym

  def succ = __text.__succ.to_sym
  alias next succ
end
