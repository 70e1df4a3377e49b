# What the programs in `pixels/` share: the gems' kernels, loaded from the corpus, and pixels to run them on.

require "harness"
require_relative "corpus"

# The gems' entry files also load their file formats, which need other libraries.
require "chunky_png/color"
require "chunky_png/canvas"
require "psd/util"
require "psd/color"
require "psd/renderer/compose"

SIDE = 200

# RGBA noise, with the runs of clear and of opaque pixels that layers have.
def noise(seed)
  Array.new(SIDE * SIDE) do |index|
    seed = (seed * 1_664_525 + 1_013_904_223) & 0xffffffff
    pixel = seed ^ (seed >> 15)
    case (index + (seed >> 31)) / 50 % 8
    when 0 then pixel & 0xffffff00
    when 1 then pixel | 0xff
    else pixel
    end
  end
end

FRONT = noise(1)
BACK = noise(2).rotate(130)

def checksum(pixels)
  sum = 0
  pixels.each { |pixel| sum = (sum * 31 + pixel) & 0xffffffff }
  sum
end

# Times the block, whose result must be `expected` every time.
def run_kernel(expected)
  run_benchmark(1) do
    result = yield
    raise "the checksum is #{result}, not #{expected}" unless result == expected
  end
end
