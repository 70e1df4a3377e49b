# chunky_png's resampling, up and then down.

require "pixels"

canvas = ChunkyPNG::Canvas.new(SIDE, SIDE, FRONT)
run_kernel(3569189128) do
  checksum(canvas.resample_nearest_neighbor(310, 290).resample_bilinear(170, 230).pixels)
end
