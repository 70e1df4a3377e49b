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

  def int = Primitive::Sockets.int(@data)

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
