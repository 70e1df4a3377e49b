require "stringio"

["a\r\nb\r\n\r\n\r\nc\r\n", "\n\na\n\n\nb", "a\n\r\nb\r"].each do |text|
  p StringIO.new(text).readlines(""), StringIO.new(text).readlines("", chomp: true)
end

# Only line feeds are skipped before a paragraph.
p StringIO.new("\r\n\r\na\r\n\r\n\r\nb").readlines(""), StringIO.new("\n\r\n\na\n\n").readlines("")
