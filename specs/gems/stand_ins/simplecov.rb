# Some suites always measure their coverage, which has no bearing on their results.
module SimpleCov
  def self.start = nil
end
