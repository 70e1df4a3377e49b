# The class of the error that the block raises, or else its value.
def failure
  yield
rescue StandardError => e
  e.class
end
