# The bytes of a `sockaddr`, with the kind of socket that they are for.
class Addrinfo
  class << self
    def __of(bytes, type = 0, protocol = 0, name = nil) = allocate.__fill(bytes, type, protocol, name)

    def getaddrinfo(host, service, family = nil, type = nil, protocol = nil, flags = nil, timeout: nil)
      Primitive.to_interval(timeout) if timeout
      sockets = Primitive::Sockets
      host = sockets.host(host)
      service = sockets.service(service)
      flags = flags.nil? ? 0 : Primitive.to_c_int(flags)
      hints = [sockets.family(family), sockets.type(type), protocol || 0, flags]
      is_name = host && !flags.anybits?(Socket::AI_NUMERICHOST) && !host.b.match?(/\A\d+(\.\d+){3}\z|:/)
      answer = sockets.look_up("getaddrinfo(3)", is_name, timeout) do |reply|
        Primitive.sys_getaddrinfo(reply, host, service, *hints)
      end
      asked = "#{host if is_name}#{":#{service}" if service&.match?(/\D/)}"
      __entries(answer).each { |entry| entry.__asked_as(asked) unless asked.empty? }
    end

    def __entries(answer)
      entries = []
      offset = 0
      while offset < answer.bytesize
        type, protocol, size = answer.unpack("i3", offset:)
        bytes, name = answer.unpack("a#{size}Z*", offset: offset + 12)
        entries << __of(bytes, type, protocol, (name.freeze unless name.empty?))
        offset += 12 + size + name.bytesize + 1
      end
      entries
    end

    def foreach(*, **, &) = getaddrinfo(*, **).each(&)

    def ip(host) = getaddrinfo(host, nil)[0].then { |entry| entry.__fill(entry.to_sockaddr, 0, 0, nil) }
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

  def __asked_as(text) = @asked = text

  def marshal_dump
    family = Primitive::Sockets.family_name(afamily)
    type = @type == 0 ? 0 : "SOCK_#{Primitive::Sockets.short_name('SOCK_', @type)}"
    protocol = @protocol == 0 ? 0 : "IPPROTO_#{Primitive::Sockets.short_name('IPPROTO_', @protocol)}"
    [family, unix? ? unix_path : [ip_address, ip_port.to_s], family.sub("AF", "PF"), type, protocol, @name, @asked]
  end

  def marshal_load((family, place, _, type, protocol, name, asked))
    bytes = family == "AF_UNIX" ? Socket.sockaddr_un(place) : Socket.sockaddr_in(place[1], place[0])
    @asked = asked
    __fill(bytes, Primitive::Sockets.type(type), Primitive::Sockets.number(protocol, "protocol", "IPPROTO_"), name)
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
    answer = Primitive::Sockets.look_up("getnameinfo", !flags.anybits?(Socket::NI_NUMERICHOST)) do |reply|
      Primitive.sys_getnameinfo(reply, @bytes, flags)
    end
    answer.unpack("Z*Z*").each { |name| name.force_encoding(Encoding::US_ASCII) }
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
  def ipv6_v4compat? = __within?(6, 0, 96) && !__within?(6, 0, 127)

  { nodelocal: 1, linklocal: 2, sitelocal: 5, orglocal: 8, global: 14 }.each do |name, scope|
    define_method("ipv6_mc_#{name}?") { ipv6_multicast? && @bytes.getbyte(9) & 0xf == scope }
  end

  def ipv6_to_ipv4
    return unless ipv6_v4mapped? || ipv6_v4compat?

    Addrinfo.__of([Socket::AF_INET, @bytes.byteslice(20, 4)].pack("Sx2a4x8"), @type, @protocol)
  end

  def inspect_sockaddr
    return unix_path.start_with?("/") ? unix_path : "UNIX #{unix_path}" if unix?
    return @bytes.empty? ? "empty-sockaddr" : "unknown address family #{afamily}" unless ip?
    return ip_address if ip_port == 0

    ipv6? ? "[#{ip_address}]:#{ip_port}" : "#{ip_address}:#{ip_port}"
  end

  def inspect
    kind = { Socket::SOCK_STREAM => %w[SOCK_STREAM TCP], Socket::SOCK_DGRAM => %w[SOCK_DGRAM UDP] }.dig(@type, ip? ? 1 : 0)
    "#<#{self.class}: #{[inspect_sockaddr, kind, @name, @asked && "(#{@asked})"].compact.join(' ')}>"
  end

  # The form that `addr` and `recvfrom` give.
  def __to_list(reverse_lookup)
    return ["AF_UNIX", unix_path] if unix?

    address = ip_address
    [+Primitive::Sockets.family_name(afamily), ip_port, reverse_lookup ? getnameinfo[0] : address.dup, address]
  end
end
