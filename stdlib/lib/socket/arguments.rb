# Converts the arguments that the socket classes share.
module Primitive::Sockets
  FAMILIES = %w[AF_UNSPEC AF_INET AF_INET6 AF_UNIX AF_PACKET].to_h { |name| [Socket.const_get(name), name.freeze] }.freeze
  LEVELS = { Socket::SOL_SOCKET => "SOCKET", Socket::IPPROTO_IP => "IP", Socket::IPPROTO_IPV6 => "IPV6",
             Socket::IPPROTO_TCP => "TCP", Socket::IPPROTO_UDP => "UDP" }.freeze

  class << self
    def int(data)
      raise TypeError, "size differ.  expected as sizeof(int)=4 but #{data.bytesize}" unless data.bytesize == 4

      data.unpack1("i")
    end

    # A constant may be given by its name, with or without its prefix.
    def number(value, kind, *prefixes)
      return value.nil? ? 0 : Primitive.to_c_int(value) unless Symbol === value || value.respond_to?(:to_str)

      text = Symbol === value ? value.name : Primitive.to_str(value)
      names = prefixes.map { |prefix| text.start_with?(prefix) ? text : "#{prefix}#{text}" }
      name = names.find { |candidate| candidate.match?(/\A\w+\z/) && Socket::Constants.const_defined?(candidate, false) }
      name ? Socket::Constants.const_get(name) : raise(SocketError, "unknown #{kind}: #{text}")
    end

    def family(value) = number(value, "socket domain", "AF_", "PF_")
    def type(value) = number(value, "socket type", "SOCK_")
    def level(value) = number(value, "protocol level", "SOL_", "IPPROTO_")

    def option(level, value)
      number(value, "socket level option name", level == Socket::SOL_SOCKET ? "SO_" : "#{level_name(level)}_")
    end

    def message_type(level, value)
      level == Socket::SOL_SOCKET ? number(value, "UNIX control message", "SCM_") : option(level, value)
    end

    def family_name(family) = FAMILIES[family]
    def level_name(level) = LEVELS[level]

    # The constant with this prefix and value, less the prefix.
    def short_name(prefix, value)
      names = Socket::Constants.constants.select { |name| name.start_with?(prefix) && Socket.const_get(name) == value }
      names.min_by(&:size)&.name&.delete_prefix(prefix) || value.to_s
    end

    # How an option or a control message starts its `inspect`.
    def describe(family, level, name, socket_prefix)
      prefix = level == Socket::SOL_SOCKET ? socket_prefix : "#{level_name(level)}_"
      "#{family_name(family)&.delete_prefix('AF_') || family} #{level_name(level) || level} #{short_name(prefix, name)}"
    end

    def address(value) = Addrinfo === value ? value.to_sockaddr : Primitive.to_str(value)

    def host(value)
      return if value.nil?
      return [value].pack("N").bytes.join(".") if Integer === value

      text = Primitive.to_str(value)
      { "" => "0.0.0.0", "<any>" => "0.0.0.0", "<broadcast>" => "255.255.255.255" }.fetch(text, text)
    end

    def service(value) = Integer === value ? value.to_s : value && Primitive.to_str(value)
  end
end
