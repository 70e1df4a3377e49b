# chunky_png's three ways to mix two colours.

require "pixels"

color = ChunkyPNG::Color
run_kernel(2646017964) do
  checksum(Array.new(FRONT.size) { |i| color.compose_quick(FRONT[i], BACK[i]) }) ^
    checksum(Array.new(FRONT.size) { |i| color.compose_precise(FRONT[i], BACK[i]) }) ^
    checksum(Array.new(FRONT.size) { |i| color.interpolate_quick(FRONT[i], BACK[i], i & 255) })
end
