require "socket"
require_relative "support/failure"

server = TCPServer.new("127.0.0.1", 0)
port = server.addr[1]
echo = Thread.new do
  2.times do
    client = server.accept
    client.write(client.read.upcase)
    client.close
  end
end
[TCPSocket.new("127.0.0.1", port),
 Socket.new(:INET, :STREAM).tap { |socket| socket.connect(Socket.sockaddr_in(port, "127.0.0.1")) }].each do |client|
  client.setsockopt(:TCP, :NODELAY, true)
  p client.getsockopt(:TCP, :NODELAY).bool, client.remote_address.ip_address, client.read_nonblock(1, exception: false)
  client.write("hello")
  client.close_write
  p client.recv(2, Socket::MSG_WAITALL), client.read, client.recv(1), failure { client.write("x") }
  client.close
end
echo.join
p failure { TCPServer.new("127.0.0.1", port) }
server.close
p failure { TCPSocket.new("127.0.0.1", port) }

receiver = UDPSocket.new
receiver.bind("127.0.0.1", 0)
UDPSocket.open { |sender| sender.send("ping", 0, "127.0.0.1", receiver.addr[1]) }
message, from = receiver.recvfrom(16)
p message, from.values_at(0, 3)

left, right = UNIXSocket.pair
writer = Thread.new { left.write("x" * 1_000_000).tap { left.close } }
p right.read.size, writer.value, right.addr

p Addrinfo.tcp("127.0.0.1", 80), Addrinfo.ip("::1").ipv6_loopback?, Addrinfo.unix("/a"), Addrinfo.udp("::1", 53)
p Socket.unpack_sockaddr_in(Socket.sockaddr_in(80, "127.0.0.1"))
p failure { Addrinfo.getaddrinfo("not a number", 1, nil, nil, nil, Socket::AI_NUMERICHOST) }, failure { Socket.new(:NONE, :STREAM) }
