# Sockets. Their descriptors never block: a socket waits as any IO does.
require "io/wait"

class BasicSocket < IO; end

class Socket < BasicSocket
  module Constants; end

  [self, Constants].each do |holder|
    Primitive.define_socket_constants(holder)
    # The `libc` crate lacks these.
    { EAI_ADDRFAMILY: -9, IPV6_JOIN_GROUP: 20, IPV6_LEAVE_GROUP: 21, NI_MAXSERV: 32, INET_ADDRSTRLEN: 16,
      INET6_ADDRSTRLEN: 46 }.each { |name, number| holder.const_set(name, number) }
  end
end

class SocketError < StandardError; end

class Socket::ResolutionError < SocketError
  def error_code = @error_code

  def __with_code(code)
    @error_code = code
    self
  end
end

require "socket/arguments"
require "socket/opening"
require "socket/addrinfo"
require "socket/endpoints"
require "socket/option"
require "socket/basic"
require "socket/ancillary_data"
require "socket/messages"
require "socket/generic"
require "socket/servers"
require "socket/interfaces"
require "socket/internet"
require "socket/unix"
