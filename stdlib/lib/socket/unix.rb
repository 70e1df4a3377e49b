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

  __expose("accept_nonblock") { |raises| __accept(raises) { |fd, _| UNIXSocket.for_fd(fd) } }
end
