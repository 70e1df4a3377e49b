# psd.rb's conversion of CMYK pixels, which maps over a Hash of three channels.

require "pixels"

run_kernel(3507776768) do
  pixels = FRONT.map do |pixel|
    rgb = PSD::Color.cmyk_to_rgb(pixel >> 24, pixel >> 16 & 255, pixel >> 8 & 255, pixel & 255)
    ChunkyPNG::Color.rgb(rgb[:r], rgb[:g], rgb[:b])
  end
  checksum(pixels)
end
