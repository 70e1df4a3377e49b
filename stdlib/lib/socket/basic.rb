# What all sockets share: their creation, addresses, options and shutdown.
class BasicSocket
  @numeric = true

  class << self
    def __numeric? = @numeric

    def __numeric(on)
      @numeric = on ? true : false
    end

    def do_not_reverse_lookup = BasicSocket.__numeric?

    def do_not_reverse_lookup=(on)
      BasicSocket.__numeric(on)
    end

    def for_fd(fd) = allocate.__take_socket(fd)

    def __pair(family, type, protocol, &)
      hints = [Primitive::Sockets.family(family), Primitive::Sockets.type(type), protocol || 0]
      pair = Primitive.check(Primitive.with_descriptors { Primitive.sys_socketpair(*hints) }, "socketpair(2)")
      pair.map! { |fd| for_fd(fd) }
      return pair unless block_given?

      Primitive.closing(pair[0]) { Primitive.closing(pair[1]) { yield pair } }
    end
  end

  def __take_socket(fd)
    __adopt(fd, RDWR)
    binmode
    self.sync = true
    @numeric = BasicSocket.__numeric?
    self
  end

  def __create(family, type, protocol = 0)
    fd = Primitive.with_descriptors { Primitive.sys_socket(family, type, protocol) }
    __take_socket(Primitive.check(fd, "socket(2)"))
  end

  # Makes a socket, and closes it again unless the block succeeds.
  def __create_and(family, type, &) = Primitive::Sockets.preparing(__create(family, type), &)

  def do_not_reverse_lookup = @numeric

  def do_not_reverse_lookup=(on)
    @numeric = on ? true : false
  end

  def getsockname = Primitive.check(Primitive.sys_socket_address(__fd, false), "getsockname(2)")[1]
  def getpeername = Primitive.check(Primitive.sys_socket_address(__fd, true), "getpeername(2)")[1]
  def __type = Primitive.check(Primitive.sys_getsockopt(__fd, Socket::SOL_SOCKET, Socket::SO_TYPE))[1].unpack1("i")
  def __addrinfo(bytes) = Addrinfo.__of(bytes, __type)
  def local_address = __addrinfo(getsockname)
  def remote_address = __addrinfo(getpeername)
  def getpeereid = getsockopt(:SOCKET, :PEERCRED).unpack("iII").drop(1)

  # The local address, or the loopback one if that is a wildcard.
  def connect_address
    address = local_address
    raise SocketError, "unbound Unix socket" if address.unix? && address.unix_path.empty?
    return address unless address.ip?
    raise SocketError, "unbound IP socket" if address.ip_port == 0

    host = { "0.0.0.0" => "127.0.0.1", "::" => "::1" }[address.ip_address]
    host ? __addrinfo(Socket.sockaddr_in(address.ip_port, host)) : address
  end

  def getsockopt(level, name)
    level = Primitive::Sockets.level(level)
    name = Primitive::Sockets.option(level, name)
    data = Primitive.check(Primitive.sys_getsockopt(__fd, level, name), "getsockopt(2)")[1]
    Socket::Option.new(getsockname.unpack1("S"), level, name, data)
  end

  def setsockopt(*arguments)
    option = arguments[0]
    arguments = [option.level, option.optname, option.data] if arguments.size == 1 && Socket::Option === option
    Primitive.wrong_count(arguments.size, 3) unless arguments.size == 3
    level, name, value = arguments
    level = Primitive::Sockets.level(level)
    value = { true => 1, false => 0 }.fetch(value, value)
    value = Integer === value ? [value].pack("i") : Primitive.to_str(value)
    Primitive.check(Primitive.sys_setsockopt(__fd, level, Primitive::Sockets.option(level, name), value), "setsockopt(2)")
  end

  def shutdown(how = Socket::SHUT_RDWR)
    how = Primitive::Sockets.number(how, "how argument", "SHUT_")
    raise ArgumentError, "'how' should be either :SHUT_RD, :SHUT_WR, :SHUT_RDWR" unless how.between?(0, 2)

    Primitive.check(Primitive.sys_shutdown(__fd, how), "shutdown(2)")
  end

  def close_read
    Primitive.sys_shutdown(__fd, Socket::SHUT_RD)
    @readable = @reading = false
    close unless @writable
  end

  def close_write
    __fd
    __flush if @writable
    Primitive.sys_shutdown(@fd, Socket::SHUT_WR)
    @writable = @buffering = false
    close unless @readable
  end

  # Repeats a call that would block if the mode is `:wait`. Otherwise the mode says whether that raises.
  def __attempt(events, function, mode)
    while (result = yield) == -Primitive::EAGAIN
      next __await(events) if mode == :wait
      return events == READABLE ? :wait_readable : :wait_writable unless mode

      raise events == READABLE ? EAGAINWaitReadable : EAGAINWaitWritable, "#{function} would block"
    end
    Primitive.check(result, function)
  end

  def __bind(address, description = Addrinfo.__of(address).inspect_sockaddr)
    Primitive.check(Primitive.sys_bind(__fd, address), "bind(2) for #{description}")
  end

  def __listen(backlog)
    Primitive.check(Primitive.sys_listen(__fd, backlog), "listen(2)").tap { @listening = true }
  end

  # A read waits until the descriptor is ready, which for a listener means a connection and not data.
  def __fill(most = 8192) = @listening ? raise(Errno::ENOTCONN) : super

  def __connect(address, description = Addrinfo.__of(address).inspect_sockaddr, timeout = self.timeout)
    result = Primitive.poll_until { Primitive.sys_connect(__fd, address).then { |code| code unless code == -Primitive::EAGAIN } }
    if result == -Errno::EINPROGRESS::Errno
      __wait(WRITABLE, timeout) or raise IO::TimeoutError, "Connect timed out!"
      result = -getsockopt(:SOCKET, :ERROR).int
    end
    Primitive.check(result, "connect(2) for #{description}")
  end

  # Yields the new descriptor and the peer's address.
  def __accept(mode)
    result = __attempt(READABLE, "accept(2)", mode) { Primitive.with_descriptors { Primitive.sys_accept(__fd) } }
    Symbol === result ? result : yield(*result)
  end
end
