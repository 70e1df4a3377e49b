# Makes sockets from addresses.
class Addrinfo
  # Another address of the same family and kind.
  def family_addrinfo(*place)
    raise ArgumentError, "no address specified" if place.empty?

    if Addrinfo === place[0]
      raise ArgumentError, "too many arguments" if place.size > 1
      return place[0] if place[0].pfamily == pfamily && place[0].socktype == socktype

      raise ArgumentError, "Addrinfo type mismatch"
    elsif ip?
      raise ArgumentError, "IP address needs host and port but #{place.size} arguments given" unless place.size == 2

      Addrinfo.getaddrinfo(*place, pfamily, socktype, protocol)[0]
    elsif unix?
      raise ArgumentError, "UNIX socket needs single path argument but #{place.size} arguments given" unless place.size == 1

      Addrinfo.unix(place[0], socktype)
    else
      raise ArgumentError, "unexpected family"
    end
  end

  def connect(timeout: nil, &) = Primitive::Sockets.lend(__connected(nil, timeout), &)
  def connect_from(*place, timeout: nil, &) = Primitive::Sockets.lend(__connected(family_addrinfo(*place), timeout), &)
  def connect_to(*place, timeout: nil, &) = family_addrinfo(*place).connect_from(self, timeout:, &)
  def bind(&) = Primitive::Sockets.lend(__bound, &)
  def listen(backlog = Socket::SOMAXCONN, &) = Primitive::Sockets.lend(__bound { |socket| socket.listen(backlog) }, &)

  def __socket
    Primitive::Sockets.preparing(Socket.new(pfamily, socktype, protocol)) do |socket|
      socket.ipv6only! if ipv6?
      yield socket
    end
  end

  def __connected(local, timeout)
    __socket do |socket|
      socket.bind(local) if local
      socket.__connect(@bytes, inspect_sockaddr, timeout)
    end
  end

  def __bound(is_reused = true)
    __socket do |socket|
      socket.setsockopt(:SOCKET, :REUSEADDR, true) if is_reused
      socket.bind(self)
      yield socket if block_given?
    end
  end
end
