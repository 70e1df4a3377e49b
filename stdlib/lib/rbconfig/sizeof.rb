require "rbconfig"

# The sizes and ranges of C's common types on 64-bit Linux.
module RbConfig
  exact = [8, 16, 32, 64].flat_map { |bits| [["int#{bits}_t", bits / 8], ["uint#{bits}_t", bits / 8]] }
  named = {
    2 => %w[short], 4 => %w[int float wchar_t wint_t], 16 => ["__int128", "int128_t", "uint128_t", "long double"],
    8 => ["long", "long long", "void*", "double"] + %w[off_t time_t clock_t size_t ssize_t ptrdiff_t intptr_t uintptr_t intmax_t dev_t]
  }
  SIZEOF = named.flat_map { |size, names| names.product([size]) }.concat(exact).to_h.freeze

  widths = { "SHRT" => 16, "INT" => 32, "LONG" => 64, "LLONG" => 64, "INT8" => 8, "INT16" => 16, "INT32" => 32, "INT64" => 64,
             "INTMAX" => 64, "INTPTR" => 64, "CHAR" => 8 }
  limits = { "SIZE_MAX" => (1 << 64) - 1 }
  widths.each { |name, bits| limits["U#{name}_MAX"] = (1 << bits) - 1 }
  widths.merge("FIXNUM" => 63, "SCHAR" => 8, "WCHAR" => 32, "PTRDIFF" => 64).each do |name, bits|
    limits["#{name}_MAX"] = (1 << (bits - 1)) - 1
    limits["#{name}_MIN"] = -(1 << (bits - 1))
  end
  LIMITS = limits.freeze
end
