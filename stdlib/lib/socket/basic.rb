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
  def __create_and(family, type)
    __create(family, type)
    yield
    is_ready = true
    self
  ensure
    close if @fd && !is_ready
  end

  def do_not_reverse_lookup = @numeric

  def do_not_reverse_lookup=(on)
    @numeric = on ? true : false
  end

  def getsockname = Primitive.check(Primitive.sys_socket_address(__fd, false), "getsockname(2)")[1]
  def getpeername = Primitive.check(Primitive.sys_socket_address(__fd, true), "getpeername(2)")[1]
  def __addrinfo(bytes) = Addrinfo.__of(bytes, getsockopt(:SOCKET, :TYPE).int)
  def local_address = __addrinfo(getsockname)
  def remote_address = __addrinfo(getpeername)
  def getpeereid = getsockopt(:SOCKET, :PEERCRED).unpack("iII").drop(1)

  def getsockopt(level, name)
    level = Primitive::Sockets.level(level)
    name = Primitive::Sockets.option(level, name)
    data = Primitive.check(Primitive.sys_getsockopt(__fd, level, name), "getsockopt(2)")[1]
    Socket::Option.new(getsockname.unpack1("S"), level, name, data)
  end

  def setsockopt(*arguments)
    option = arguments[0]
    arguments = [option.level, option.optname, option.data] if arguments.size == 1 && Socket::Option === option
    raise ArgumentError, "wrong number of arguments (given #{arguments.size}, expected 3)" unless arguments.size == 3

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

  def send(message, flags = 0, address = nil)
    message = Primitive.to_str(message)
    address = address ? Primitive::Sockets.address(address) : ""
    __attempt(WRITABLE, "sendto(2)", :wait) { Primitive.sys_sendto(__fd, message, flags, address) }
  end

  def recv(length, flags = 0, buffer = nil) = __receive(length, flags, buffer, :wait) { |data, _| data }

  # Repeats a call that would block if the mode is `:wait`. Otherwise the mode says whether that raises.
  def __attempt(events, function, mode)
    while (result = yield) == -Primitive::EAGAIN
      next __await(events) if mode == :wait
      return events == READABLE ? :wait_readable : :wait_writable unless mode

      raise events == READABLE ? EAGAINWaitReadable : EAGAINWaitWritable, "#{function} would block"
    end
    Primitive.check(result, function)
  end

  # Yields the data and its sender, unless a stream has ended.
  def __receive(length, flags, buffer, mode)
    raise IOError, "recv for buffered IO" if __buffered?

    flags ||= 0
    mode = true if mode == :wait && flags.anybits?(Socket::MSG_DONTWAIT)
    room = "\0".b * Primitive.to_length(length)
    result = __attempt(READABLE, "recvfrom(2)", mode) { Primitive.sys_recvfrom(__fd, room, flags) }
    return result if Symbol === result

    count, sender = result
    is_stream = getsockopt(:SOCKET, :TYPE).int == Socket::SOCK_STREAM
    data = room.byteslice(0, count)
    if is_stream && mode == :wait && flags & (Socket::MSG_WAITALL | Socket::MSG_PEEK) == Socket::MSG_WAITALL
      while data.bytesize.between?(1, room.bytesize - 1) && (more = recv(room.bytesize - data.bytesize))
        data << more
      end
    end
    data = Primitive.deliver(data, Primitive.to_buffer(buffer))
    yield data, sender unless is_stream && count == 0 && !room.empty?
  end

  def __bind(address, description = Addrinfo.__of(address).inspect_sockaddr)
    Primitive.check(Primitive.sys_bind(__fd, address), "bind(2) for #{description}")
  end

  def __listen(backlog) = Primitive.check(Primitive.sys_listen(__fd, backlog), "listen(2)")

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

  # `socket.rb` calls private methods whose names the core's Ruby would hide.
  def self.__expose(name, &) = private(define_method("__#{name}", &))

  __expose("recv_nonblock") { |length, flags, buffer, raises| __receive(length, flags, buffer, raises) { |data, _| data } }

  read = IO.instance_method(:read_nonblock)
  write = IO.instance_method(:write_nonblock)
  __expose("read_nonblock") { |length, buffer, exception| read.bind_call(self, length, buffer, exception:) }
  __expose("write_nonblock") { |data, exception| write.bind_call(self, data, exception:) }

  %w[sendmsg sendmsg_nonblock recvmsg recvmsg_nonblock].each do |name|
    __expose(name) { |*| raise NotImplementedError, "truby does not have BasicSocket##{name}" }
  end
end
