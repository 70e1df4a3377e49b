require "minitest/autorun"

class FailingTest < Minitest::Test
  def test_lines = assert_equal("a\nb\n", "a\né\n")
  def test_hashes = assert_equal({ a: "x" * 40, b: 1 }, { a: "x" * 40, b: 2 })
  def test_other_error = assert_raises(ArgumentError) { {}.fetch(:a) }
  def test_error = [1].map { |number| number / 0 }
  def test_constant = Absent
end
