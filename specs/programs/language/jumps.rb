# Jumps that become plain values, and those that must unwind.

def guarded(n)
  return :negative if n < 0
  n.odd? or return :even
  if n > 100
    return :huge if n > 1000
    n -= 100
  elsif n == 7
    return :seven
  end
  n
end
p [-1, 2, 1001, 101, 7, 9].map { |n| guarded(n) }

def cleaned(log)
  begin
    return log << :body
  ensure
    log << :cleanup
  end
  log << :unreachable
end
p cleaned([])

def first_even(list)
  list.each { |row| row.each { |n| return n if n.even? } }
  nil
end
p first_even([[1, 3], [5, 6, 8]])
p lambda { [1, 2].each { |n| return n * 10 }; :none }.call

def orphan = proc { return 1 }
[orphan, proc { break 2 }].each do |block|
  block.call
rescue LocalJumpError => e
  p [e.message, e.reason, e.exit_value]
end

seen = []
n = 0
result = while (n += 1) < 10
  next if n.even?
  seen << n
  redo if seen.size == 2
  break n * 2 if n > 4
end
p seen, result

attempts = 0
begin
  attempts += 1
  raise "again" if attempts < 3
rescue
  retry
else
  p [:succeeded, attempts, $!]
end

begin
  begin
    raise "inner"
  rescue
    raise "outer"
  end
rescue => e
  p [e.message, e.cause.message]
end
p $!

def from_eval
  [1].each { eval("return :from_eval") }
  :not_reached
end
p from_eval
