# What the programs in tests/limits are written with. Their argument, if any, picks the checks whose names contain it.
require_relative "isolation"

# Runs the block in a child process. It must return or raise one of `errors`.
def survives(name, *errors, seconds: 20)
  return unless name.include?(ARGV.fetch(0, ""))

  _, failure = Isolation.run(seconds) do
    yield
  rescue *errors
    nil
  end
  Isolation.report("#{name}: #{failure}") if failure
end

# The block must raise one of `errors`.
def raises(name, *errors)
  survives(name, *errors) do
    yield
    raise Exception, "no #{errors.join(" or ")}" # rubocop:disable Lint/RaiseException
  end
end

def gives(name, expected)
  survives(name) do
    actual = yield
    raise "expected #{expected.inspect}, got #{actual.inspect}" unless expected == actual
  end
end
