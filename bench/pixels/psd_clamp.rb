# psd.rb's conversion from CMYK, which clamps by sorting three numbers.

require "pixels"

run_kernel(4280679946) do
  checksum(FRONT.map { |pixel| PSD::Color.cmyk_to_color(-(pixel >> 30), -(pixel >> 9 & 1), pixel & 1, pixel >> 4 & 1) })
end
