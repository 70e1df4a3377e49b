# A throw or an exception from an `ensure` clause replaces the jump that the clause was running for, also when
# compiled code meets that unwinding for the first time there.
def leave(round)
  return :returned if round >= 0
ensure
  [round].each do |number|
    throw :out, :thrown if number % 5 == 4
    raise IOError if number % 7 == 6
  end
end

def attempt(round)
  leave(round)
rescue IOError
  :raised
end

p((0...3000).map { |round| catch(:out) { attempt(round) } }.tally)
