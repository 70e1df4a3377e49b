# `Socket`, which serves any address family, and its class methods.
class Socket
  class << self
    # Addresses are always tried one after the other, whatever this says.
    def tcp_fast_fallback = @fast_fallback || false

    def tcp_fast_fallback=(on)
      @fast_fallback = on ? true : false
    end

    def tcp(host, port, local_host = nil, local_port = nil, connect_timeout: nil, resolv_timeout: nil, open_timeout: nil,
            fast_fallback: nil, &) # rubocop:disable Lint/UnusedMethodArgument
      socket = Primitive::Sockets.connect(host, port, local_host, local_port, connect_timeout, resolv_timeout,
                                          open_timeout) { |address, local, timeout| address.__connected(local, timeout) }
      Primitive::Sockets.lend(socket, &)
    end

    def unix(path, &) = Addrinfo.unix(path).connect(&)

    def gethostname = File.read("/proc/sys/kernel/hostname").chomp.force_encoding(Encoding::US_ASCII)

    def pair(family = :UNIX, type = :STREAM, protocol = 0, &) = __pair(family, type, protocol, &)
    alias socketpair pair

    def getaddrinfo(host, service, family = nil, type = nil, protocol = nil, flags = nil, reverse_lookup = nil)
      reverse_lookup = reverse_lookup.nil? ? !do_not_reverse_lookup : [true, :hostname].include?(reverse_lookup)
      Addrinfo.getaddrinfo(host, service, family, type, protocol, flags).map do |address|
        [*address.__to_list(reverse_lookup), address.afamily, address.socktype, address.protocol]
      end
    end

    def getnameinfo(address, flags = 0)
      address = sockaddr_in(address[1], address[3] || address[2]) if Array === address
      Addrinfo.__of(Primitive::Sockets.address(address)).getnameinfo(flags)
    end

    def getservbyname(name, protocol = "tcp")
      (protocol == "udp" ? Addrinfo.udp(nil, name) : Addrinfo.tcp(nil, name)).ip_port
    rescue ResolutionError
      raise SocketError, "no such service #{name}/#{protocol}"
    end

    def getservbyport(port, protocol = "tcp")
      port = Primitive.to_c_int(port)
      raise RangeError, "integer #{port} too #{port < 0 ? 'small' : 'big'} to convert into 'int16_t'" unless port.between?(0, 65_535)

      name = getnameinfo(sockaddr_in(port, "127.0.0.1"), NI_NUMERICHOST | (protocol == "udp" ? NI_DGRAM : 0))[1]
      name == port.to_s ? raise(SocketError, "no such service for port #{port}/#{protocol}") : name
    end

    # Deprecated, and without aliases.
    def gethostbyname(host) = __host_entry(host) { |entry| entry.to_sockaddr.unpack1(entry.ipv4? ? "@4a4" : "@8a16") }

    def __host_entry(host, &)
      entries = Addrinfo.getaddrinfo(host, nil, nil, :STREAM, 0, AI_CANONNAME)
      family = entries[0].afamily
      [entries[0].canonname.dup, [], family, *entries.select { |entry| entry.afamily == family }.map(&)]
    end

    def sockaddr_in(port, host) = Addrinfo.getaddrinfo(host, port || 0)[0].to_sockaddr
    alias pack_sockaddr_in sockaddr_in

    def sockaddr_un(path)
      path = Primitive.to_str(path)
      raise ArgumentError, "too long unix socket path (#{path.bytesize} bytes given but 108 bytes max)" if path.bytesize > 108

      [AF_UNIX, path].pack(path.empty? || path.start_with?("\0") ? "Sa*" : "Sa108")
    end
    alias pack_sockaddr_un sockaddr_un

    def unpack_sockaddr_in(address)
      address = Addrinfo.__of(Primitive::Sockets.address(address))
      address.ip? ? address.ip_unpack.reverse : raise(ArgumentError, "not an AF_INET/AF_INET6 sockaddr")
    end

    def unpack_sockaddr_un(address)
      address = Addrinfo.__of(Primitive::Sockets.address(address))
      address.unix? ? address.unix_path : raise(ArgumentError, "not an AF_UNIX sockaddr")
    end
  end

  def initialize(family, type = :STREAM, protocol = 0)
    __create(Primitive::Sockets.family(family), Primitive::Sockets.type(type), protocol || 0)
  end

  def bind(address) = __bind(Primitive::Sockets.address(address))
  def connect(address) = __connect(Primitive::Sockets.address(address))
  def ipv6only! = setsockopt(:IPV6, :V6ONLY, true)
  def listen(backlog) = __listen(backlog)
  def accept = __accept_socket(:wait)
  def sysaccept = __accept(:wait) { |fd, peer| [fd, __addrinfo(peer)] }
  def recvfrom(length, flags = 0) = __receive_from(length, flags, nil, :wait)

  def __accept_socket(mode) = __accept(mode) { |fd, peer| [Socket.for_fd(fd), __addrinfo(peer)] }
  def __receive_from(*arguments) = __receive(*arguments) { |data, sender| [data, __addrinfo(sender)] }

  def accept_nonblock(exception: true) = __accept_socket(exception)
  def recvfrom_nonblock(length, flags = 0, buffer = nil, exception: true) = __receive_from(length, flags, buffer, exception)

  def connect_nonblock(address, exception: true)
    address = Primitive::Sockets.address(address)
    result = Primitive.sys_connect(__fd, address)
    if result == -Errno::EINPROGRESS::Errno
      exception ? raise(IO::EINPROGRESSWaitWritable, "connect(2) would block") : :wait_writable
    elsif result == -Errno::EISCONN::Errno && !exception
      0
    else
      Primitive.check(result, "connect(2) for #{Addrinfo.__of(address).inspect_sockaddr}")
    end
  end
end
