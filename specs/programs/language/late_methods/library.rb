module Doubling
  refine(Integer) { def double = self * 2 }
end

def before_using = 1.respond_to?(:double) || (1.double rescue :unrefined)
using Doubling
def after_using = 1.double

class Library
  NAME = :library
  local = Object.new

  def heredoc = <<~TEXT
    after the end
  TEXT

  p(<<~TEXT, def interrupted
    inside the def
  TEXT
    :interrupted
  end)

  def inner_heredoc
    <<~TEXT + __LINE__.to_s
      #{NAME}
    TEXT
  end

  def local.single = :single
  LOCAL = local

  def outer
    def inner = :inner # rubocop:disable Lint/NestedMethodDefinition
  end

  def text = "mutable"
  def fail(reason = "no reason", *rest, key: 1) = raise(reason)
  alias same fail

  def replaced = 1
  alias first replaced
  def replaced = 2

  private def hidden = __method__

  pair = [Object.new, Object.new]
  PAIR = pair.dup
  while (object = pair.pop)
    class << object
      def own = singleton_class.const_get(:OWN).equal?(OWN)
      OWN = Object.new
    end
  end
end
