require "io/console"

reader, writer = IO.pipe
writer.goto(1, 2).cursor_up(3).cursor_left(-1).cursor_down(0).erase_line(2).clear_screen
writer.close
p reader.read

File.open("/dev/ptmx", "r+") do |terminal|
  terminal.winsize = [24, 100]
  p terminal.winsize, terminal.echo?, terminal.noecho(&:echo?), terminal.raw(&:echo?), terminal.echo?
end

begin
  reader.winsize
rescue SystemCallError => e
  p e.class
end
