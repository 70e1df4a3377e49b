# A hyphen after a nested class draws no warning.
$stderr = $stdout
p "a-_.!".scan(Regexp.new("[[[:alnum:]]-_.]"))
Regexp.new("[a-c-e]")
