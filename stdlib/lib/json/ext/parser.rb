require "json.so"
