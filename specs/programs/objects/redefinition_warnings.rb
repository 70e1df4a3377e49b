# Aliasing a method to itself says that replacing it once is meant.
$VERBOSE = true
def Warning.warn(message, **) = puts(message)

class Sample
  def a = 1
  alias a a
  def a = 2

  def b = 1
  alias_method :b, :b
  define_method(:b) { 2 }
  def b = 3

  attr_reader :c
  alias c c
  def c = 1
end

module Kernel
  module_function def pp = :replaced
end
p pp
