# An absurd size raises before it is tried, and a program that fills the heap gets NoMemoryError.
require_relative "../support/limits"
require "json"
require "openssl"
require "stringio"

REFUSALS = [NoMemoryError, ArgumentError, RangeError, IndexError, Errno::ERANGE].freeze
REQUESTS = <<~'RUBY'.lines(chomp: true).freeze
  "x" * size
  "x".ljust(size)
  "x".center(size, "é")
  String.new(capacity: size) << "x" * size
  Array.new(size)
  Array.new(size) { 0 }
  [0] * size
  [][size] = 0
  [][size, 1] = [0]
  [].insert(size, 0)
  [].fill(0, 0, size)
  [].fill(size, 1) { 0 }
  [].values_at(0..size)
  (0..size).to_a
  (0..).first(size)
  [0].repeated_combination(size) { 0 }
  [0].repeated_permutation(size) { 0 }
  1 << size
  1 >> -size
  3**size
  Rational(1, 3)**size
  Complex(1, 3)**size
  Rational("1e#{size}")
  format("%#{size}d", 0)
  format("%*s", size, 0)
  format("%.#{size}f", 0)
  format("%.#{size}x", -1)
  [].pack("x#{size}")
  [""].pack("A#{size}")
  "".unpack("C#{size}")
  Time.at(0).strftime("%#{size}N").then { raise RangeError if it.size < 100 }
  Time.at(0.1).round(size).then { raise RangeError if it == Time.at(0.1) }
  Random.bytes(size)
  Random.urandom(size)
  OpenSSL::KDF.pbkdf2_hmac("", salt: "", iterations: 1, length: size, hash: "sha1")
  exit(size)
  sleep(size * size)
  sleep(size * 1e9)
  IO::Buffer.string(size) { 0 }
  StringIO.new.tap { it.pos = size }.write("x")
  StringIO.new.truncate(size)
  JSON.pretty_generate([[0]], depth: size, max_nesting: false)
RUBY

REQUESTS.product([2**45, 2**50, 2**62 - 1]) do |request, size|
  raises("#{request} for #{size}", *REFUSALS) { binding.eval(request) }
end

raises("a string that doubles", NoMemoryError) { (+"x").then { |text| loop { text << text } } }
raises("an array that doubles", NoMemoryError) { [0].then { |list| loop { list.concat(list) } } }
raises("a replacement that multiplies", NoMemoryError) { ("x" * 100_000).gsub("x", "y" * 100_000) }
raises("a join that multiplies", NoMemoryError) { (["x" * 100_000] * 100_000).join }
raises("a format that multiplies", NoMemoryError) { format("%1$s" * 1000, "x" * 10_000_000) }
raises("a pack that multiplies", NoMemoryError) { (["x" * 10_000_000] * 1000).pack("a*" * 1000) }
raises("an unpack that multiplies", NoMemoryError) { ("x" * 400_000_000).unpack("b*") }
raises("a dump that multiplies", NoMemoryError) { Marshal.dump(("x" * 10_000_000).then { |text| Array.new(1000) { text.dup } }) }
raises("JSON that multiplies", NoMemoryError) { JSON.generate(["x" * 10_000_000] * 1000) }
raises("indented JSON that multiplies", NoMemoryError) { JSON.pretty_generate([0] * 1000, indent: " " * 10_000_000) }
raises("source with no room to be parsed", NoMemoryError) { binding.eval("#" * 10_000_000) }
raises("a pack that goes on after a long run", NoMemoryError) { [1].pack("x1100000000C") }
raises("a format that goes on after a long run", NoMemoryError) { format("%1100000000d.", 1) }

{ Struct => :new, Data => :define }.each do |kind, maker|
  gives("a #{kind} of 20,000 members", [true, false, 19_999]) do
    values = [*0...20_000]
    type = kind.send(maker, *values.map { :"a#{it}" })
    record = type.new(*values)
    [record.eql?(type.new(*values)), record == type.new(*values[..-2], 0), record.to_h[:a19999]]
  end
end

gives("a full heap", [NoMemoryError, 1000]) do
  kept = []
  error = begin
    loop { kept << Array.new(1000) { 0 }.push(Object.new) }
  rescue NoMemoryError
    $!.class
  end
  kept.clear
  [error, Array.new(1000) { "x" * 1000 }.size]
end
