# Servers that listen on every address of a host.
class Socket
  class << self
    def tcp_server_sockets(host = nil, port, &)
      addresses = Addrinfo.getaddrinfo(host, port, nil, :STREAM, nil, AI_PASSIVE)
      Primitive::Sockets.lend(__open_on_one_port(addresses, &:listen), &)
    end

    # A wildcard stands for each interface's own address, so that a reply comes from the address that was asked.
    def udp_server_sockets(host = nil, port, &)
      addresses = Addrinfo.getaddrinfo(host, port, nil, :DGRAM, nil, AI_PASSIVE).flat_map do |address|
        next [address] unless ["0.0.0.0", "::"].include?(address.ip_address)

        locals = ip_address_list.select { |local| local.afamily == address.afamily }
        locals.map { |local| Addrinfo.udp(local.ip_address, address.ip_port) }
      end
      Primitive::Sockets.lend(__open_on_one_port(addresses) { |address| address.__bound(false) }, &)
    end

    def unix_server_socket(path)
      is_file = !path.empty? && !path.start_with?("\0")
      File.unlink(path) if is_file && !File.symlink?(path) && File.socket?(path) && File.owned?(path)
      socket = Addrinfo.unix(path).listen
      return socket unless block_given?

      begin
        yield socket
      ensure
        socket.close
        File.unlink(path) if is_file
      end
    end

    def accept_loop(*sockets)
      sockets = sockets.flatten
      raise ArgumentError, "no sockets" if sockets.empty?

      loop do
        IO.select(sockets)[0].each do |server|
          client, address = server.accept_nonblock(exception: false)
          yield client, address unless client == :wait_readable
        end
      end
    end

    def udp_server_recv(sockets)
      sockets.each do |socket|
        message, sender = socket.recvmsg_nonblock(exception: false)
        next if message == :wait_readable

        yield message, UDPSource.new(sender, socket.local_address) { |reply| socket.send(reply, 0, sender) }
      end
    end

    def udp_server_loop_on(sockets, &block) = loop { udp_server_recv(IO.select(sockets)[0], &block) }
    def tcp_server_loop(host = nil, port, &block) = tcp_server_sockets(host, port) { |sockets| accept_loop(sockets, &block) }
    def udp_server_loop(host = nil, port, &block) = udp_server_sockets(host, port) { |sockets| udp_server_loop_on(sockets, &block) }
    def unix_server_loop(path, &block) = unix_server_socket(path) { |socket| accept_loop(socket, &block) }

    # With port 0 the system chooses for the first address, and chooses again if that port is taken on another.
    # An address that this machine cannot use is left out, if there are others.
    def __open_on_one_port(addresses)
      sockets = []
      unusable = SocketError.new("no address to listen on")
      addresses.uniq(&:to_sockaddr).each do |address|
        address = address.family_addrinfo(address.ip_address, sockets[0].local_address.ip_port) unless sockets.empty?
        sockets << yield(address)
      rescue Errno::EAFNOSUPPORT, Errno::EADDRNOTAVAIL => error
        unusable = error
      end
      sockets.empty? ? raise(unusable) : sockets
    rescue SystemCallError => error
      sockets.each(&:close)
      retry if Errno::EADDRINUSE === error && !sockets.empty? && addresses[0].ip_port == 0
      raise
    end
  end

  # Where a datagram came from, and the way back.
  class UDPSource
    def initialize(remote_address, local_address, &reply)
      @remote_address = remote_address
      @local_address = local_address
      @reply = reply
    end

    def remote_address = @remote_address
    def local_address = @local_address
    def reply(message) = @reply.call(message)
    def inspect = "#<#{self.class}: #{@remote_address.inspect_sockaddr} to #{@local_address.inspect_sockaddr}>"
  end
end
