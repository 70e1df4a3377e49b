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

    # Gives the block a descriptor to answer on if the lookup may be slow, so that other threads run meanwhile.
    def look_up(function, is_slow, timeout = nil, &)
      answer = is_slow ? await_answer(function, timeout, &) : yield(nil)
      code = answer.unpack1("i")
      return answer.byteslice(4..) if code == 0

      raise Socket::ResolutionError.new("#{function}: #{answer.unpack1('Z*', offset: 4)}").__with_code(code)
    end

    def await_answer(function, timeout)
      UNIXSocket.pair(:DGRAM) do |reader, writer|
        Primitive.check(yield(writer.fileno), function)
        reader.wait_readable(timeout) or raise IO::TimeoutError, "#{function} timed out"
        reader.recvmsg[0]
      end
    end

    # Closes the socket unless the block succeeds.
    def preparing(socket)
      yield socket
      is_ready = true
      socket
    ensure
      socket.close unless is_ready
    end

    # Gives the socket, or list of them, to the block if there is one, and then closes it.
    def lend(sockets)
      return sockets unless block_given?

      begin
        yield sockets
      ensure
        [sockets].flatten.each(&:close)
      end
    end

    # Yields each address of the host, with the local address to bind and the time left, until one connects.
    def connect(host, port, local_host, local_port, connect_timeout, resolv_timeout, open_timeout)
      if open_timeout && (connect_timeout || resolv_timeout)
        raise ArgumentError, "Cannot specify open_timeout along with connect_timeout or resolv_timeout"
      end

      deadline = open_timeout && (Process.clock_gettime(Process::CLOCK_MONOTONIC) + Primitive.to_interval(open_timeout))
      addresses = Addrinfo.getaddrinfo(host, port, nil, :STREAM, timeout: resolv_timeout || open_timeout)
      locals = Addrinfo.getaddrinfo(local_host, local_port, nil, :STREAM, 0, Socket::AI_PASSIVE) if local_host || local_port
      first_working(addresses) do |address|
        local = locals && (locals.find { |candidate| candidate.afamily == address.afamily } || locals[0])
        yield address, local, deadline ? [deadline - Process.clock_gettime(Process::CLOCK_MONOTONIC), 0].max : connect_timeout
      end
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
