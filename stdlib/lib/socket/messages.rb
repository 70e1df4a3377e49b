# Sends and receives messages, which bypass an IO's buffers.
class BasicSocket
  def send(message, flags = 0, address = nil) = __send_message(message, flags, address, [], :wait)
  def sendmsg(message, flags = 0, address = nil, *controls) = __send_message(message, flags, address, controls, :wait)

  def sendmsg_nonblock(message, flags = 0, address = nil, *controls, exception: true)
    __send_message(message, flags, address, controls, exception)
  end

  def recv(length, flags = 0, buffer = nil) = __receive(length, flags, buffer, :wait) { |data, _| data }

  def recv_nonblock(length, flags = 0, buffer = nil, exception: true)
    __receive(length, flags, buffer, exception) { |data, _| data }
  end

  def recvmsg(length = nil, flags = 0, control_length = nil, scm_rights: false)
    __receive_message(length, flags, control_length, scm_rights, :wait)
  end

  def recvmsg_nonblock(length = nil, flags = 0, control_length = nil, scm_rights: false, exception: true)
    __receive_message(length, flags, control_length, scm_rights, exception)
  end

  def __send_message(message, flags, address, controls, mode)
    message = Primitive.to_str(message)
    address = address ? Primitive::Sockets.address(address) : ""
    control = controls.map { |item| (Array === item ? Socket::AncillaryData.new(0, *item) : item).__bytes }.join
    __attempt(WRITABLE, "sendmsg(2)", mode) { Primitive.sys_sendmsg(__fd, message, flags || 0, address, control) }
  end

  # What `Primitive.sys_recvmsg` gives. With no length, a datagram is read whole.
  def __message(length, flags, control_length, mode)
    raise IOError, "recv for buffered IO" if __buffered?

    mode = true if mode == :wait && flags.anybits?(Socket::MSG_DONTWAIT)
    length ||= (4096 if __type == Socket::SOCK_STREAM)
    __attempt(READABLE, "recvfrom(2)", mode) do
      size, = length || Primitive.sys_recvmsg(__fd, 0, flags | Socket::MSG_PEEK | Socket::MSG_TRUNC, 0)
      size < 0 ? size : Primitive.sys_recvmsg(__fd, size, flags, control_length)
    end
  end

  def __ended?(data, length) = data.empty? && length != 0 && __type != Socket::SOCK_DGRAM

  # Yields the data and its sender, unless a stream has ended.
  def __receive(length, flags, buffer, mode)
    length = Primitive.to_length(length)
    flags = Primitive.to_c_int(flags || 0)
    buffer = Primitive.to_buffer(buffer)
    result = __message(length, flags, 0, mode)
    return result if Symbol === result

    _, data, sender = result
    if mode == :wait && flags & (Socket::MSG_WAITALL | Socket::MSG_PEEK) == Socket::MSG_WAITALL && __type == Socket::SOCK_STREAM
      while data.bytesize.between?(1, length - 1) && (more = recv(length - data.bytesize))
        data << more
      end
    end
    data = Primitive.deliver(data, buffer)
    yield data, sender unless __ended?(data, length)
  end

  def __receive_message(length, flags, control_length, keeps_rights, mode)
    length &&= Primitive.to_length(length)
    result = __message(length, Primitive.to_c_int(flags || 0), control_length || 4096, mode)
    return result if Symbol === result

    _, data, sender, message_flags, control = result
    return if control.empty? && __ended?(data, length)

    controls = control.empty? ? [] : Socket::AncillaryData.__parse(local_address.afamily, control)
    controls.each { |item| item.__received(keeps_rights) }
    [data, __addrinfo(sender), message_flags, *controls]
  end
end
