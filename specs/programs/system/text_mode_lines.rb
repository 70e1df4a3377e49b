# In text mode a file has the same lines and paragraphs whether its lines end in LF, CRLF or CR.
def lines_of(text, *arguments, **options)
  reader, writer = IO.pipe
  feeder = Thread.new { writer.write(text) && writer.close }
  IO.new(reader.fileno, "rt:utf-8", autoclose: false).readlines(*arguments, **options)
ensure
  feeder.join
  reader.close
end

["\n", "\r\n", "\r"].each do |ending|
  text = "\n\na\nbé\n\n\n\nc\n\nd\n".gsub("\n", ending)
  p lines_of(text), lines_of(text, ""), lines_of(text, "", chomp: true), lines_of(text, "\nb"), lines_of(text, 2)
  # Some line ends straddle the end of a buffer.
  p lines_of("x#{ending}" * 20_000).tally, lines_of("xyz#{ending * 2}" * 20_000, "").tally
end
