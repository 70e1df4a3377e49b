# What the installed CRuby's `socket.rb` builds on. Descriptors never block: a socket waits as any IO does.
class BasicSocket < IO; end

class Socket < BasicSocket
  module Constants
    Primitive.define_socket_constants(self)
  end
  Primitive.define_socket_constants(self)
end

class SocketError < StandardError; end

class Socket::ResolutionError < SocketError
  def error_code = @error_code

  def __with_code(code)
    @error_code = code
    self
  end
end

# Converts the arguments that the socket classes share.
module Primitive::Sockets
  class << self
    # A constant may be given by its name, with or without its prefix.
    def number(value, kind, *prefixes)
      return value.nil? ? 0 : Primitive.to_c_int(value) unless Symbol === value || value.respond_to?(:to_str)

      text = Symbol === value ? value.name : value.to_str
      names = prefixes.map { |prefix| text.start_with?(prefix) ? text : "#{prefix}#{text}" }
      name = names.find { |candidate| candidate.match?(/\A\w+\z/) && Socket::Constants.const_defined?(candidate, false) }
      name ? Socket::Constants.const_get(name) : raise(SocketError, "unknown #{kind}: #{text}")
    end

    def family(value) = number(value, "socket domain", "AF_", "PF_")
    def type(value) = number(value, "socket type", "SOCK_")
    def level(value) = number(value, "protocol level", "SOL_", "IPPROTO_")

    def option(level, value)
      prefix = { Socket::SOL_SOCKET => "SO_", Socket::IPPROTO_TCP => "TCP_", Socket::IPPROTO_IPV6 => "IPV6_" }[level]
      number(value, "socket level option name", prefix || "IP_")
    end

    def family_name(family) = %w[AF_UNSPEC AF_INET AF_INET6 AF_UNIX].find { |name| Socket.const_get(name) == family }

    def address(value) = Addrinfo === value ? value.to_sockaddr : Primitive.to_str(value)

    def host(value)
      return if value.nil?
      return [value].pack("N").bytes.join(".") if Integer === value

      text = Primitive.to_str(value)
      { "" => "0.0.0.0", "<any>" => "0.0.0.0", "<broadcast>" => "255.255.255.255" }.fetch(text, text)
    end

    def service(value) = Integer === value ? value.to_s : value && Primitive.to_str(value)

    def resolved(result, function)
      return result unless Integer === result[0]

      raise Socket::ResolutionError.new("#{function}: #{result[1]}").__with_code(result[0])
    end

    # Tries each address of a host until the block raises no system error.
    def first_working(addresses)
      addresses.each_with_index do |address, index|
        return yield address
      rescue SystemCallError
        raise if index == addresses.size - 1
      end
    end
  end
end

require "socket/addrinfo"
require "socket/option"
require "socket/basic"
require "socket/generic"
require "socket/internet"
require "socket/unix"
