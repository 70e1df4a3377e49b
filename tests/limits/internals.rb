# A program that comes upon the core's own names or objects learns nothing and breaks nothing. CRuby crashes on some.
require_relative "../support/limits"
require "digest"
require "zlib"

class Spy
  def method_missing(name, *) = throw(:told, name)
end

[Set[1], Digest::MD5.new, Zlib::Deflate.new].each do |object|
  gives("#{object.class} takes a stranger for its own", ["wrong argument type Spy"]) do
    Array.new(5000) do
      catch(:told) { object.send(:initialize_copy, Spy.new) }
    rescue TypeError => error
      error.message
    end.uniq
  end
end

gives("emptying what holds $~", 0) do
  "a" =~ /a/
  ObjectSpace.each_object(Array) { it.clear if it.size == 2 && it.any?(MatchData) }
  "b" =~ /b/
end

gives("emptying what holds many instance variables", 600) do
  crowded = Object.new
  600.times { crowded.instance_variable_set(:"@a#{it}", it) }
  ObjectSpace.each_object(Hash) { it.clear if it[:@a599] == 599 }
  crowded.instance_variables.size
end
