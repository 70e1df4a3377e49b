# This name reaches the built-in library even when a copy of `date.rb` on the load path is what asks.
require "date.so"
