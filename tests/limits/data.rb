# Data nested two million deep is collected, and whatever walks it gives a result or raises SystemStackError.
require_relative "../support/limits"
require "json"

DEPTH = 2_000_000
Pair = Struct.new(:inner)
Point = Data.define(:inner)

class Box
  def initialize(inner) = @inner = inner
end

WRAPPERS = {
  "arrays" => ->(inner) { [inner] },
  "hash values" => ->(inner) { { 0 => inner } },
  "hash keys" => ->(inner) { {}.compare_by_identity.tap { it[inner] = 0 } },
  "hash defaults" => ->(inner) { Hash.new(inner) },
  "sets" => ->(inner) { Set.new.compare_by_identity << inner },
  "structs" => ->(inner) { Pair.new(inner) },
  "data" => ->(inner) { Point.new(inner) },
  "objects" => ->(inner) { Box.new(inner) },
  "strings" => ->(inner) { (+"").tap { it.instance_variable_set(:@inner, inner) } },
  "ranges" => ->(inner) { (inner..) },
  "closures" => ->(inner) { -> { inner } },
  "methods" => ->(inner) { inner.method(:itself) },
  "enumerators" => ->(inner) { inner.to_enum },
  "messages" => ->(inner) { RuntimeError.new(inner) }
}.freeze

WALKS = {
  "the collector" => ->(_, _) { GC.start },
  "inspect" => ->(one, _) { one.inspect },
  "to_s" => ->(one, _) { one.to_s },
  "hash" => ->(one, _) { one.hash },
  "==" => ->(one, other) { one == other },
  "eql?" => ->(one, other) { one.eql?(other) },
  "<=>" => ->(one, other) { one <=> other },
  "uniq" => ->(one, other) { [one, other].uniq },
  "flatten" => ->(one, _) { [one].flatten && one.is_a?(Set) && one.flatten },
  "join" => ->(one, _) { [one].join },
  "File.join" => ->(one, _) { File.join(one) },
  "puts" => ->(one, _) { Isolation.scratch_file.puts(one) },
  "dig" => ->(one, _) { [one].dig(*[0] * DEPTH) },
  "Marshal" => ->(one, _) { Marshal.load(Marshal.dump(one)) },
  "JSON" => ->(one, _) { JSON.generate(one, max_nesting: false) }
}.freeze

WRAPPERS.each do |kind, wrapper|
  survives(kind, seconds: 60) do
    pair = Array.new(2) { DEPTH.times.inject(nil) { |inner, _| wrapper.call(inner) } }
    ARGV.clear
    WALKS.each { |name, walk| survives("#{kind} under #{name}", SystemStackError, TypeError) { walk.call(*pair) } }
    raise "a walk failed" if Isolation.findings > 0
  end
end

{ "arrays" => "[\6", "hashes" => "{\6i\0", "extensions" => "e:\vKernel", "variables" => "I", "classes" => "C:\nArray",
  "objects" => "o:\bBox\6:\a@a", "symbols" => "I:\6a\6" }.each do |name, opening|
  raises("Marshal.load of nested #{name}", SystemStackError, ArgumentError) { Marshal.load("\4\b#{opening * DEPTH}") }
end

["[", '{"a":'].each do |opening|
  raises("JSON.parse of #{opening}", JSON::NestingError) { JSON.parse(opening * DEPTH) }
  raises("unlimited JSON.parse of #{opening}", SystemStackError, JSON::ParserError) { JSON.parse(opening * DEPTH, max_nesting: false) }
end

survives("a line of causes") do
  last = 5000.times.inject(nil) do |cause, _|
    raise RuntimeError, "", [], cause:
  rescue RuntimeError => error
    error
  end
  last.full_message
end
survives("a line of subclasses", SystemStackError) { 5000.times.inject(Object) { |parent, _| Class.new(parent) }.new.inspect && GC.start }
survives("a line of singleton classes", SystemStackError) { 1000.times.inject(Object.new) { |inner, _| inner.singleton_class }.inspect && GC.start }
survives("a line of named modules", SystemStackError) { Object.const_set(:Outer, 5_000.times.inject(Module.new) { |inner, _| Module.new.tap { it.const_set(:A, inner) } }) }
survives("a line of aliases", SystemStackError) { Class.new { def a0 = 1; 200_000.times { alias_method "a#{it + 1}", "a#{it}" } }.new.a200000 }
survives("a line of bindings", SystemStackError) { 1000.times.inject(binding) { |outer, _| outer.eval("binding") }.eval("self") && GC.start }
survives("nested braces in a glob", SystemStackError, ArgumentError) { File.fnmatch("#{"{" * 200_000}a#{"}" * 200_000}", "a", File::FNM_EXTGLOB) }
survives("stars in a glob") { File.fnmatch("#{"*a" * 200_000}b", "a" * 200_001) }
