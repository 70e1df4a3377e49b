# `+@` copies a literal that has not been changed, since a later Ruby will freeze it.
def unary(text) = (copy = +text; copy << "!"; [text, copy])

2000.times { unary("warm") }
p unary("literal")
p unary("changed" << "")
p unary("changed" << "!")
p unary("copied".dup)
p unary("number #{ARGV.size + 1}")
