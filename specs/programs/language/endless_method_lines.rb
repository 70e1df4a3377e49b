# An endless method reports no line of its own.
def endless(number) = number + 1

def plain(number)
  endless(number)
end

lines = []
TracePoint.new(:line) { |point| lines << point.lineno }.enable { plain(1) }
p lines
