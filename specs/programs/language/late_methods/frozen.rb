# encoding: iso-8859-1
# frozen-string-literal: true

module Frozen
  def self.text = "\xe9"
end
