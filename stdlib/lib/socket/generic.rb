class Socket
  class << self
    # Racing IPv6 against IPv4 needs lookups that run beside Ruby's threads, so it is off unless asked for.
    def tcp_fast_fallback = @fast_fallback || false

    def tcp_fast_fallback=(on)
      @fast_fallback = on ? true : false
    end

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
  def listen(backlog) = __listen(backlog)
  def accept = __accept_socket(:wait)
  def sysaccept = __accept(:wait) { |fd, peer| [fd, __addrinfo(peer)] }
  def recvfrom(length, flags = 0) = __receive_from(length, flags, nil, :wait)

  def __accept_socket(mode) = __accept(mode) { |fd, peer| [Socket.for_fd(fd), __addrinfo(peer)] }
  def __receive_from(*arguments) = __receive(*arguments) { |data, sender| [data, __addrinfo(sender)] }

  __expose("accept_nonblock") { |raises| __accept_socket(raises) }
  __expose("recvfrom_nonblock") { |*arguments| __receive_from(*arguments) }

  __expose("connect_nonblock") do |address, raises|
    address = Primitive::Sockets.address(address)
    result = Primitive.sys_connect(__fd, address)
    if result == -Errno::EINPROGRESS::Errno
      raises ? raise(IO::EINPROGRESSWaitWritable, "connect(2) would block") : :wait_writable
    elsif result == -Errno::EISCONN::Errno && !raises
      0
    else
      Primitive.check(result, "connect(2) for #{Addrinfo.__of(address).inspect_sockaddr}")
    end
  end
end
