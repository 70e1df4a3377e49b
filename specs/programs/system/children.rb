# Output that was buffered before a child starts is written once, and in order.
print "before "
Process.wait(fork { puts "forked" })
print "then "
system("echo", "spawned")

# Arguments are text, never shell syntax.
p IO.popen(["echo", "$HOME; *"], &:read)
p IO.popen([{ "WORD" => "set" }, "sh", "-c", "echo $WORD >&2", { err: %i[child out] }], &:read)
p system("exit 3"), $?.exitstatus
p system("truby-has-no-such-program"), $?.exitstatus

IO.popen("cat", "r+") do |pipe|
  pipe.puts "both ways"
  pipe.close_write
  p pipe.read
end

Process.wait(fork do
  at_exit { p $!.status }
  exit 4
end)
p $?.exitstatus
