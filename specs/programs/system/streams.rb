# Buffers stay true to the file when reads, writes and seeks mix, and across their own edges.
path = File.join(ENV.fetch("TMPDIR", "/tmp"), "truby-streams-#{Process.pid}")
begin
  File.open(path, "w+") do |file|
    file.write("one\ntwo\nthree\n")
    file.rewind
    p file.gets, file.pos
    file.write("TWO")
    p file.read, file.eof?
    file.ungetc("é")
    p file.getc
  end
  p File.read(path)

  [8190, 8191, 8192, 20_000].each do |length|
    File.write(path, "#{'x' * length}é--rest")
    File.open(path) { |file| p [file.gets("--", chomp: true).size, file.read] }
    File.open(path) { |file| p [file.gets(length + 1).bytesize, file.getc] }
  end

  File.binwrite(path, "\xFF\xFEa\0\n\0b\0".b)
  p File.readlines(path, mode: "rb:bom|utf-8:utf-8")
ensure
  File.delete(path)
end

# More than a pipe holds, so the writer must wait without stopping the reader.
IO.pipe do |reader, writer|
  thread = Thread.new do
    writer.write("y" * 300_000)
    writer.close
  end
  p reader.read.size
  thread.join
end
