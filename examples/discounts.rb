class Item
  attr_reader :cents

  def initialize(cents) = @cents = cents
end

def total(items) = items.sum { |item| item.cents * RATE / 100 }

items = Array.new(2000) { |index| Item.new(100 + index) }
sum = 0
5000.times do |day|
  Object.send(:remove_const, :RATE) if day > 0
  Object.const_set(:RATE, 80 + day % 19)
  sum += total(items)
end
puts sum
