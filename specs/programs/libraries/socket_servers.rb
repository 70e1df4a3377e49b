require "socket"

Socket.tcp_server_sockets("localhost", 0) do |servers|
  p servers.map { |server| server.local_address.ip_port }.uniq.size
  port = servers[0].local_address.ip_port
  acceptor = Thread.new { Socket.accept_loop(servers) { |client, _| client.write(client.gets.reverse) && client.close } }
  p Socket.tcp("localhost", port, connect_timeout: 60) { |client| client.puts("abc") || client.read }
  p TCPSocket.open("localhost", port, open_timeout: 60) { |client| client.puts("def") || client.read }
  p servers[0].local_address.connect { |client| client.puts("ghi") || client.read }
  acceptor.kill.join
end

Socket.udp_server_sockets("127.0.0.1", 0) do |servers|
  echo = Thread.new { Socket.udp_server_loop_on(servers) { |message, source| source.reply(message.upcase) } }
  p servers[0].local_address.connect_from("127.0.0.1", 0) { |client| client.send("ping", 0) && client.recv(8) }
  echo.kill.join
end

path = "#{ENV.fetch("TMPDIR", "/tmp")}/truby-#{$$}-#{rand(1 << 32)}.socket"
Socket.unix_server_socket(path) do |server|
  Socket.unix(path) { |client| client.write("unix") }
  p server.accept[0].read
end
p File.exist?(path)

p Addrinfo.getaddrinfo("localhost", 80, :INET, :STREAM)[0], Addrinfo.foreach("127.0.0.1", 80, nil, :DGRAM).to_a
p Socket.getnameinfo(["AF_INET", 0, "127.0.0.1"], Socket::NI_NUMERICSERV)[0].class
p [Addrinfo.tcp("::1", 80), Addrinfo.unix("/a"), Addrinfo.ip("127.0.0.1")].map { |address| Marshal.load(Marshal.dump(address)) }
p Addrinfo.ip("::ffff:127.0.0.1").ipv6_to_ipv4
p Socket.ip_address_list.any?(&:ipv4_loopback?)
p Socket.getifaddrs.find { |interface| interface.addr&.ipv4_loopback? }.then { [it.flags.anybits?(Socket::IFF_LOOPBACK), it.netmask] }
