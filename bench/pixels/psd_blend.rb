# psd.rb's blend modes, chosen by name for each layer, as its renderer does.

require "pixels"

MODES = %i[normal darken multiply color_burn lighten screen overlay soft_light hard_light difference].freeze

run_kernel(24899122044) do
  MODES.sum do |mode|
    checksum(Array.new(FRONT.size) { |i| PSD::Compose.send(mode, FRONT[i], BACK[i], 128 + (i & 127)) })
  end
end
