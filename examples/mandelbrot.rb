# Draws the Mandelbrot set in text.
#
#   truby run examples/mandelbrot.rb [columns]

SHADES = " .,:;=+*%#"
LIMIT = 20_000

# How many steps of z = z * z + c it takes to escape, or nil for a point of the set.
def escape_time(real, imaginary)
  x = y = 0.0
  LIMIT.times do |step|
    x, y = x * x - y * y + real, 2.0 * x * y + imaginary
    return step if x * x + y * y > 4.0
  end
  nil
end

def shade(steps)
  return "@" unless steps

  SHADES[(Math.sqrt(steps) * 2 - 3).floor.clamp(0, SHADES.size - 1)]
end

columns = Integer(ARGV.fetch(0, 78))
scale = 2.8 / columns
half_height = columns / 5

(-half_height..half_height).each do |row|
  # A character is about twice as tall as it is wide.
  line = Array.new(columns) { |column| shade(escape_time(column * scale - 2.1, row * scale * 2)) }
  puts line.join.rstrip
end
