def failing
  raise KeyError, "inner"
rescue KeyError
  raise ArgumentError, "outer\nsecond line"
end

3.times do
  failing
rescue ArgumentError => e
  puts e.full_message(highlight: false).gsub(__FILE__, "FILE")
end

# A tag belongs to the fiber that catches it.
catch(:done) do
  Fiber.new do
    throw :done
  rescue UncaughtThrowError => e
    p e.message, e.tag
  end.resume
end

def thrower(value)
  throw :found, value if value > 40
ensure
  print "." if value > 39
end
p(catch(:found) { 100.times { |value| thrower(value) } })

steps = [1, 2].each
p(loop { steps.next })
