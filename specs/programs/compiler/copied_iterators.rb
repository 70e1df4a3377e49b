# An iterator that has met many blocks is copied for each new caller. The copies must behave as the one method does.
class Shelf
  include Enumerable

  LIMIT = 300

  def each
    return enum_for(:each) unless block_given?

    LIMIT.times { |index| yield index }
    self
  end
end

shelf = Shelf.new
p [shelf.to_a.size, shelf.map { 1 }.size, shelf.max, shelf.min, shelf.sum, shelf.include?(-1), shelf.count]
p [shelf.inject(:+), shelf.find { |index| index == 250 }, shelf.select(&:odd?).size, shelf.each_slice(7).count]
p(shelf.each { |index| break caller_locations(0, 4).map(&:label) if index == 299 })

lines = []
trace = TracePoint.new(:line) { |point| lines << point.lineno }
trace.enable(target: Shelf.instance_method(:each)) { shelf.each(&:itself) }
p lines.tally

def total(shelf) = shelf.sum { |index| index * 2 }
p Array.new(20) { total(shelf) }.uniq
Shelf.send(:remove_const, :LIMIT)
Shelf.const_set(:LIMIT, 10)
p total(shelf)
Shelf.class_eval { def each = yield(21) }
p total(shelf)
