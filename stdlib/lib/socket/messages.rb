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

# A control message. Its bytes are a `cmsghdr` and the data, padded to a whole number of words.
class Socket::AncillaryData
  class << self
    def int(family, level, type, number) = new(family, level, type, [Primitive.to_c_int(number)].pack("i"))

    def unix_rights(*ios)
      raise TypeError, "IO expected" unless ios.all?(IO)

      new(:UNIX, :SOCKET, :RIGHTS, ios.map(&:fileno).pack("i*")).__with_rights(ios)
    end

    def __space(size) = 16 + (size.ceildiv(8) * 8)

    def __parse(family, bytes)
      items = []
      offset = 0
      while offset + 16 <= bytes.bytesize
        length, level, type = bytes.unpack("Qii", offset:)
        items << new(family, level, type, bytes.byteslice(offset + 16, length - 16))
        offset += __space(length - 16)
      end
      items
    end
  end

  def initialize(family, level, type, data)
    @family = Primitive::Sockets.family(family)
    @level = Primitive::Sockets.level(level)
    @type = Primitive::Sockets.message_type(@level, type)
    @data = Primitive.to_str(data)
  end

  def family = @family
  def level = @level
  def type = @type
  def data = @data

  def cmsg_is?(level, type)
    level = Primitive::Sockets.level(level)
    level == @level && Primitive::Sockets.message_type(level, type) == @type
  end

  def int
    raise TypeError, "size differ.  expected as sizeof(int)=4 but #{@data.bytesize}" unless @data.bytesize == 4

    @data.unpack1("i")
  end

  def unix_rights = cmsg_is?(:SOCKET, :RIGHTS) ? @rights : raise(TypeError, "SCM_RIGHTS ancillary data expected")

  def timestamp
    unit = cmsg_is?(:SOCKET, :TIMESTAMP) ? :usec : (:nsec if cmsg_is?(:SOCKET, :TIMESTAMPNS))
    raise TypeError, "timestamp ancillary data expected" unless unit && @data.bytesize == 16

    Time.at(*@data.unpack("q2"), unit)
  end

  def inspect
    text = cmsg_is?(:SOCKET, :RIGHTS) ? __descriptors.join(" ") : @data.dump
    "#<#{self.class}: #{Primitive::Sockets.describe(@family, @level, @type, 'SCM_')} #{text}>"
  end

  def __bytes = [16 + @data.bytesize, @level, @type, @data].pack("Qiia#{@data.bytesize.ceildiv(8) * 8}")
  def __descriptors = cmsg_is?(:SOCKET, :RIGHTS) ? @data.unpack("i*") : []

  def __with_rights(ios)
    @rights = ios.freeze unless ios.empty?
    self
  end

  # Descriptors that the program did not ask for are closed.
  def __received(keeps_rights)
    ios = __descriptors.map { |fd| (Integer === Primitive.sys_socket_address(fd, false) ? IO : Socket).for_fd(fd) }
    keeps_rights ? __with_rights(ios) : ios.each(&:close)
  end
end
