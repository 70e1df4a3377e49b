# `rake -T` on the Rakefile in this folder, started as RubyGems' own `rake` script starts it.

require "rubygems"

ARGV.replace(["-T"])
load Gem.activate_bin_path("rake", "rake")
