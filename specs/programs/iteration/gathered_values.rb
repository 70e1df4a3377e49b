# What `each` yields at one time is one element to Enumerable, whether that is no value, one or several.
class Yields
  include Enumerable

  attr_reader :arity

  def each(*extra, &block)
    @arity = block.arity
    yield
    yield 1
    yield [2]
    yield 3, 4
    yield [5, 6], 7
    yield(key: 8)
    yield 9, key: 10
    block.call(*1..12)
    [[11, 12]].each(&block)
    yield(*extra) unless extra.empty?
  end
end

source = Yields.new
3.times do
  p source.to_a, source.to_a(:a, :b), source.arity
  p source.select { true }, source.first(5), source.each_slice(4).to_a, source.each_with_index(:c).to_a
  p source.include?([3, 4]), source.inject([]) { |all, element| all << element }, source.zip(1..3).last(8)
  p source.lazy.reject(&:nil?).drop(1).uniq.with_index.take(6).to_a
end

# The block takes any number of values even as the body of a method.
class Defines
  include Enumerable

  def each(&)
    define_singleton_method(:give, &)
    give(1, 2)
    give
    give(3)
  end
end
p Defines.new.to_a
