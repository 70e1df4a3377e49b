# The value of a socket option.
class Socket::Option
  def self.int(family, level, name, number) = new(family, level, name, [Primitive.to_c_int(number)].pack("i"))
  def self.bool(family, level, name, on) = int(family, level, name, on ? 1 : 0)
  def self.byte(family, level, name, number) = new(family, level, name, [Primitive.to_c_int(number)].pack("C"))
  def self.ipv4_multicast_loop(number) = int(:INET, :IP, :MULTICAST_LOOP, number)
  def self.ipv4_multicast_ttl(number) = int(:INET, :IP, :MULTICAST_TTL, number)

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

  def int = Primitive::Sockets.int(@data)

  def byte
    raise TypeError, "size differ.  expected as sizeof(char)=1 but #{@data.bytesize}" unless @data.bytesize == 1

    @data.getbyte(0)
  end

  def bool = (@data.bytesize == 1 ? byte : int) != 0

  def inspect
    text = @data.bytesize == 4 ? int : @data.dump
    text = "#{linger[0] ? 'on' : 'off'} #{linger[1]}sec" if [@level, @name, @data.bytesize] == [Socket::SOL_SOCKET, Socket::SO_LINGER, 8]
    "#<#{self.class}: #{Primitive::Sockets.describe(@family, @level, @name, 'SO_')} #{text}>"
  end

  def linger
    raise TypeError, "linger socket option expected" unless @level == Socket::SOL_SOCKET && @name == Socket::SO_LINGER

    on, seconds = @data.unpack("i2")
    [on != 0, seconds]
  end
end
