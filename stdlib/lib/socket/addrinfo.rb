# The bytes of a `sockaddr`, with the kind of socket that they are for.
class Addrinfo
  class << self
    def __of(bytes, type = 0, protocol = 0, name = nil) = allocate.__fill(bytes, type, protocol, name)

    # A lookup cannot be interrupted, so the timeout is not applied.
    def getaddrinfo(host, service, family = nil, type = nil, protocol = nil, flags = nil, timeout: nil)
      Primitive.to_interval(timeout) if timeout
      sockets = Primitive::Sockets
      hints = [sockets.family(family), sockets.type(type), protocol || 0, flags || 0]
      entries = Primitive.sys_getaddrinfo(sockets.host(host), sockets.service(service), *hints)
      sockets.resolved(entries, "getaddrinfo(3)").map { |entry| __of(*entry) }
    end

    def ip(host) = __of(getaddrinfo(host, nil)[0].to_sockaddr)
    def tcp(host, port) = getaddrinfo(host, port, nil, :STREAM, Socket::IPPROTO_TCP)[0]
    def udp(host, port) = getaddrinfo(host, port, nil, :DGRAM, Socket::IPPROTO_UDP)[0]
    def unix(path, type = :STREAM) = __of(Socket.sockaddr_un(path), Primitive::Sockets.type(type))
  end

  def initialize(address, _family = nil, type = nil, protocol = nil)
    if Array === address
      is_unix = Primitive::Sockets.family(address[0]) == Socket::AF_UNIX
      address = is_unix ? Socket.sockaddr_un(address[1]) : Socket.sockaddr_in(address[1], address[3])
    end
    __fill(Primitive.to_str(address).b, Primitive::Sockets.type(type), protocol || 0, nil)
  end

  def __fill(bytes, type, protocol, name)
    @bytes = bytes
    @type = type
    @protocol = protocol
    @name = name
    self
  end

  def afamily = @bytes.unpack1("S") || Socket::AF_UNSPEC
  alias pfamily afamily
  def socktype = @type
  def protocol = @protocol
  def canonname = @name
  def to_sockaddr = @bytes.dup
  alias to_s to_sockaddr

  def ipv4? = afamily == Socket::AF_INET
  def ipv6? = afamily == Socket::AF_INET6
  def ip? = ipv4? || ipv6?
  def unix? = afamily == Socket::AF_UNIX

  def getnameinfo(flags = 0)
    flags = (flags || 0) | (@type == Socket::SOCK_DGRAM ? Socket::NI_DGRAM : 0)
    names = Primitive::Sockets.resolved(Primitive.sys_getnameinfo(@bytes, flags), "getnameinfo")
    names.map { |name| name.force_encoding(Encoding::US_ASCII) }
  end

  def __internet = ip? ? self : raise(SocketError, "need IPv4 or IPv6 address")
  def ip_address = __internet.getnameinfo(Socket::NI_NUMERICHOST | Socket::NI_NUMERICSERV)[0]
  def ip_port = __internet && @bytes.unpack1("n", offset: 2)
  def ip_unpack = [ip_address, ip_port]

  def unix_path
    raise SocketError, "need AF_UNIX address" unless unix?

    @bytes.byteslice(2..).sub(/\0+\z/, "")
  end

  # Whether the address starts with these bits.
  def __within?(version, bits, count)
    return false unless version == 4 ? ipv4? : ipv6?

    @bytes.unpack1("B#{count}", offset: version == 4 ? 4 : 8).to_i(2) == bits
  end

  def ipv4_loopback? = __within?(4, 127, 8)
  def ipv4_multicast? = __within?(4, 0xe, 4)
  def ipv4_private? = __within?(4, 10, 8) || __within?(4, 0xac1, 12) || __within?(4, 0xc0a8, 16)
  def ipv6_loopback? = __within?(6, 1, 128)
  def ipv6_unspecified? = __within?(6, 0, 128)
  def ipv6_multicast? = __within?(6, 0xff, 8)
  def ipv6_linklocal? = __within?(6, 0x3fa, 10)
  def ipv6_sitelocal? = __within?(6, 0x3fb, 10)
  def ipv6_unique_local? = __within?(6, 0x7e, 7)
  def ipv6_v4mapped? = __within?(6, 0xffff, 96)

  def inspect_sockaddr
    return unix_path.start_with?("/") ? unix_path : "UNIX #{unix_path}" if unix?
    return @bytes.empty? ? "empty-sockaddr" : "unknown address family #{afamily}" unless ip?
    return ip_address if ip_port == 0

    ipv6? ? "[#{ip_address}]:#{ip_port}" : "#{ip_address}:#{ip_port}"
  end

  def inspect
    kind = { Socket::SOCK_STREAM => %w[SOCK_STREAM TCP], Socket::SOCK_DGRAM => %w[SOCK_DGRAM UDP] }.dig(@type, ip? ? 1 : 0)
    "#<#{self.class}: #{[inspect_sockaddr, kind].compact.join(' ')}>"
  end

  # The form that `addr` and `recvfrom` give.
  def __to_list(reverse_lookup)
    return ["AF_UNIX", unix_path] if unix?

    [Primitive::Sockets.family_name(afamily), ip_port, reverse_lookup ? getnameinfo[0] : ip_address, ip_address]
  end
end
