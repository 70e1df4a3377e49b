# Unix domain sockets, which are addressed by path and can pass descriptors.
class UNIXSocket < BasicSocket
  class << self
    def pair(type = :STREAM, protocol = 0, &) = __pair(:UNIX, type, protocol, &)
    alias socketpair pair
  end

  def initialize(path) # rubocop:disable Lint/MissingSuper
    __create_and(Socket::AF_UNIX, Socket::SOCK_STREAM) { __connect(__address_of(path)) }
  end

  def path = local_address.unix_path
  def addr = ["AF_UNIX", path]
  def peeraddr = ["AF_UNIX", remote_address.unix_path]

  def recvfrom(length, flags = 0, buffer = nil)
    __receive(length, flags, buffer, :wait) do |data, sender|
      [data, ["AF_UNIX", sender.empty? ? "" : Socket.unpack_sockaddr_un(sender)]]
    end
  end

  def send_io(io)
    raise TypeError, "neither IO nor file descriptor" unless Integer === io || io.respond_to?(:fileno)

    sendmsg("\0", 0, nil, Socket::AncillaryData.int(:UNIX, :SOCKET, :RIGHTS, Integer === io ? io : io.fileno))
    nil
  end

  def recv_io(klass = IO, mode = nil)
    *, control = __message(1, 0, Socket::AncillaryData.__space(4), :wait)
    fd, *others = Socket::AncillaryData.__parse(Socket::AF_UNIX, control).flat_map(&:__descriptors)
    others.each { |other| IO.for_fd(other).close }
    raise SocketError, "file descriptor was not passed" unless fd

    klass ? klass.for_fd(fd, *mode) : fd
  end

  # An abstract name starts with a zero byte, which a path may not hold.
  def __address_of(path) = Socket.sockaddr_un(String === path ? path : File.path(path))
end

class UNIXServer < UNIXSocket
  def initialize(path) # rubocop:disable Lint/MissingSuper
    __create_and(Socket::AF_UNIX, Socket::SOCK_STREAM) do
      __bind(__address_of(path))
      __listen(Socket::SOMAXCONN)
    end
  end

  def listen(backlog) = __listen(backlog)
  def accept = __accept(:wait) { |fd, _| UNIXSocket.for_fd(fd) }
  def sysaccept = __accept(:wait) { |fd, _| fd }
  def accept_nonblock(exception: true) = __accept(exception) { |fd, _| UNIXSocket.for_fd(fd) }
end
