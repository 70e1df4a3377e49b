# TCP and UDP sockets, addressed by host and port.
class IPSocket < BasicSocket
  def self.getaddress(host) = Addrinfo.ip(host).ip_address

  def addr(reverse_lookup = nil) = __describe(getsockname, reverse_lookup)
  def peeraddr(reverse_lookup = nil) = __describe(getpeername, reverse_lookup)
  def recvfrom(length, flags = 0, buffer = nil) = __receive_from(length, flags, buffer, :wait)

  def inspect
    return super if closed?

    family, port, _, host = addr(false)
    "#{super.chop}, #{family}, #{host}, #{port}>"
  end

  def __receive_from(*arguments) = __receive(*arguments) { |data, sender| [data, (__describe(sender) unless sender.empty?)] }

  def __describe(address, reverse_lookup = nil)
    raise ArgumentError, "invalid reverse_lookup flag: :#{reverse_lookup}" unless [nil, true, false, :hostname, :numeric].include?(reverse_lookup)

    Addrinfo.__of(address).__to_list(reverse_lookup.nil? ? !@numeric : [true, :hostname].include?(reverse_lookup))
  end
end

class TCPSocket < IPSocket
  # Deprecated, and without aliases.
  def self.gethostbyname(host) = Socket.__host_entry(host, &:ip_address)

  def initialize(host, port, local_host = nil, local_port = nil, connect_timeout: nil, open_timeout: nil, # rubocop:disable Lint/MissingSuper
                 resolv_timeout: nil, fast_fallback: nil) # rubocop:disable Lint/UnusedMethodArgument
    Primitive::Sockets.connect(host, port, local_host, local_port, connect_timeout, resolv_timeout,
                               open_timeout) do |address, local, timeout|
      __create_and(address.afamily, Socket::SOCK_STREAM) do
        __bind(local.to_sockaddr, "#{local_host.inspect} port #{local_port}") if local
        __connect(address.to_sockaddr, "#{host.inspect} port #{port}", timeout)
      end
    end
  end
end

class TCPServer < TCPSocket
  def initialize(host = nil, port) # rubocop:disable Lint/MissingSuper
    addresses = Addrinfo.getaddrinfo(host, port.nil? || port == "" ? 0 : port, nil, :STREAM, 0, Socket::AI_PASSIVE)
    Primitive::Sockets.first_working(addresses) do |address|
      __create_and(address.afamily, Socket::SOCK_STREAM) do
        setsockopt(:SOCKET, :REUSEADDR, true)
        __bind(address.to_sockaddr, "#{host.inspect} port #{port}")
        __listen(Socket::SOMAXCONN)
      end
    end
  end

  def listen(backlog) = __listen(backlog)
  def accept = __accept(:wait) { |fd, _| TCPSocket.for_fd(fd) }
  def sysaccept = __accept(:wait) { |fd, _| fd }
  def accept_nonblock(exception: true) = __accept(exception) { |fd, _| TCPSocket.for_fd(fd) }
end

class UDPSocket < IPSocket
  def initialize(family = Socket::AF_INET) # rubocop:disable Lint/MissingSuper
    __create(Primitive::Sockets.family(family), Socket::SOCK_DGRAM)
  end

  def bind(host, port) = __bind(__resolve(host, port, Socket::AI_PASSIVE), "#{host.inspect} port #{port}")
  def connect(host, port) = __connect(__resolve(host, port), "#{host.inspect} port #{port}")

  def send(message, flags, host = nil, port = nil) = super(message, flags, port ? __resolve(host, port) : host)

  def __resolve(host, port, flags = 0) = Addrinfo.getaddrinfo(host, port, local_address.afamily, :DGRAM, 0, flags)[0].to_sockaddr

  def recvfrom_nonblock(length, flags = 0, buffer = nil, exception: true) = __receive_from(length, flags, buffer, exception)
end
