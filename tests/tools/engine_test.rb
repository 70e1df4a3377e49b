require "minitest/autorun"

class EngineTest < Minitest::Test
  def test_engine = puts("the test runs in #{RUBY_ENGINE}")
end
