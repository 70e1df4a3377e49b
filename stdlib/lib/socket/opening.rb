# The steps that the ways to open a socket share, from looking up a host to closing again.
module Primitive::Sockets
  class << self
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
