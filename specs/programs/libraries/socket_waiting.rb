# Calls that do not block, and timeouts.
require "socket"
require_relative "support/failure"

server = TCPServer.new("127.0.0.1", 0)
address = server.connect_address
p server.accept_nonblock(exception: false), failure { server.accept_nonblock }, failure { server.gets }

client = Socket.new(:INET, :STREAM)
client.wait_writable if client.connect_nonblock(address, exception: false) == :wait_writable
p client.connect_nonblock(address, exception: false)
server.wait_readable
peer = server.accept_nonblock
p peer.class, peer.peeraddr[1] == client.local_address.ip_port

p client.recv_nonblock(4, exception: false), failure { client.recv_nonblock(4) }, failure { client.read_nonblock(4) }
p client.wait_readable(0.01), IO.select([client], nil, nil, 0.01)
client.timeout = 0.01
p failure { client.gets }
client.timeout = nil

sent = 0
while Integer === (count = peer.write_nonblock("x" * 65_536, exception: false))
  sent += count
end
p count
peer.close
p client.recv(2, Socket::MSG_PEEK), client.read.size == sent, client.recv_nonblock(1)

# Closing a socket wakes the thread that waits on it.
waiter = Thread.new { failure { server.accept } }
Thread.pass until waiter.stop?
server.close
p waiter.value

# A listener whose queue is full leaves a connection waiting.
address = Addrinfo.tcp("127.0.0.1", 0).listen(0).then { |listener| ($listener = listener).local_address }
clients = []
p failure { 8.times { clients << TCPSocket.new("127.0.0.1", address.ip_port, connect_timeout: 0.05) } }
p failure { Socket.tcp("127.0.0.1", address.ip_port, open_timeout: 1, connect_timeout: 1) }

udp = Addrinfo.udp("127.0.0.1", 0).bind
p udp.recvfrom_nonblock(8, exception: false)
udp.send("", 0, udp.local_address)
p udp.recvfrom(8)[0]
