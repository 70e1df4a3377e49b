# This machine's network interfaces.
class Socket
  def self.getifaddrs = Primitive.check(Primitive.sys_getifaddrs, "getifaddrs").map { |entry| Ifaddr.allocate.__fill(*entry) }

  def self.ip_address_list
    getifaddrs.filter_map { |interface| interface.addr if interface.addr&.ip? && interface.flags.anybits?(IFF_UP) }
  end

  # One address of one interface.
  class Ifaddr
    def __fill(name, index, flags, *addresses)
      @name = name
      @index = index
      @flags = flags
      @address, @netmask, @other = addresses.map { |bytes| bytes && Addrinfo.__of(bytes) }
      self
    end

    def name = @name.dup
    def ifindex = @index
    def flags = @flags
    def addr = @address
    def netmask = @netmask
    def broadaddr = (@other if @flags.anybits?(IFF_BROADCAST))
    def dstaddr = (@other if @flags.anybits?(IFF_POINTOPOINT))
    def inspect = "#<#{self.class} #{[@name, @address&.inspect_sockaddr].compact.join(' ')}>"
  end
end
