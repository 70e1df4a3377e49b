# Backtraces treat code in an `<internal:` file as a core method, and leave out the default `const_missing`.

eval(<<~RUBY, nil, "<internal:library>")
  def inner = yield
  def outer = [1].each { inner { yield } }
  def failing = raise("no")
RUBY

def report
  yield
rescue StandardError => e
  puts e.backtrace
  p e.local_variables if NameError === e && e.name == :absent
end

outer { puts caller(0) }
report { failing }
report { Absent }
report { |own| absent }

begin
  eval("[1].each do\n  if 1\nend\n", nil, "text")
rescue SyntaxError => e
  puts e.message.lines.first
end

error = RuntimeError.new("two\nlines\n")
error.set_backtrace(%w[here there])
p error.full_message(highlight: false)
