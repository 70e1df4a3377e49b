# A refinement is seen by the code after `using`, however that code makes the call.
module Shouting
  refine String do
    def shout = "#{upcase}!"
    def size = super * 10
  end

  refine Integer do
    def +(other) = "#{self} plus #{other}"
  end
end

def before(text) = text.size

using Shouting

def after(text) = text.size

p before("abc"), after("abc")
p "a".shout, "a".send(:shout), "a".respond_to?(:shout), "a".method(:shout).call
p %w[a b].map(&:shout)
p 1 + 2
p [1, 2].sum
p(Array.new(300) { after("ab") }.uniq)

# More classes than a call site keeps.
texts = Array.new(20) { Class.new(String).new("x") }
p texts.map { |text| text.shout }.uniq

module Shouting
  refine String do
    def size = -1
  end
end
p before("abc"), after("abc")
