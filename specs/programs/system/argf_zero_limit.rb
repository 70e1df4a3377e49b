# With a limit of 0, reading every line would never end.
[[:readlines, 0], [:to_a, nil, 0], [:each_line, 0], [:each, "a", 0]].each do |name, *arguments|
  ARGF.class.new(__FILE__.dup).public_send(name, *arguments) { break }
rescue ArgumentError => error
  puts error.message
end
p ARGF.class.new(__FILE__.dup).gets(0)
p ARGF.class.new(__FILE__.dup).readlines(3).first(2)
