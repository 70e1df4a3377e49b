# chunky_png's operations on whole canvases.

require "pixels"

front = ChunkyPNG::Canvas.new(SIDE, SIDE, FRONT)
back = ChunkyPNG::Canvas.new(SIDE, SIDE, BACK)
run_kernel(2049593992) do
  checksum(back.compose(front.crop(10, 10, SIDE - 20, SIDE - 20), 5, 15).grayscale.rotate_right.pixels)
end
