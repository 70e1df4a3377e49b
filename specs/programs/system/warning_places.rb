# `uplevel:` passes over internal code, however many frames of it there are.

def deprecated = warn("old", uplevel: 1)

def Warning.warn(message, **) = print(message.sub(%r{\A.*/}, ""))

deprecated
eval(<<~RUBY, binding, "<internal:library>")
  def descend(depth) = depth == 0 ? deprecated : descend(depth - 1)
RUBY
descend(20)
warn "far", uplevel: 100
