require "stringio"

["a\r\nb\r\n\r\n\r\nc\r\n", "\n\na\n\n\nb", "a\n\r\nb\r"].each do |text|
  p StringIO.new(text).readlines(""), StringIO.new(text).readlines("", chomp: true)
end
