# The value of a socket option.
class Socket::Option
  def self.int(family, level, name, number) = new(family, level, name, [Primitive.to_c_int(number)].pack("i"))
  def self.bool(family, level, name, on) = int(family, level, name, on ? 1 : 0)

  def self.linger(on, seconds)
    new(:UNSPEC, :SOCKET, :LINGER, [Integer === on ? on : (on ? 1 : 0), seconds].pack("i2"))
  end

  def initialize(family, level, name, data)
    @family = Primitive::Sockets.family(family)
    @level = Primitive::Sockets.level(level)
    @name = Primitive::Sockets.option(@level, name)
    @data = Primitive.to_str(data)
  end

  def family = @family
  def level = @level
  def optname = @name
  def data = @data
  alias to_s data
  def unpack(format) = @data.unpack(format)

  def int
    raise TypeError, "size differ.  expected as sizeof(int)=4 but #{@data.bytesize}" unless @data.bytesize == 4

    @data.unpack1("i")
  end

  def bool = int != 0

  def linger
    raise TypeError, "linger socket option expected" unless @level == Socket::SOL_SOCKET && @name == Socket::SO_LINGER

    on, seconds = @data.unpack("i2")
    [on != 0, seconds]
  end
end
