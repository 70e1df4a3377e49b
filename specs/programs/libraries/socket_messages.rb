require "socket"

left, right = UNIXSocket.pair(:DGRAM)
p right.recvmsg_nonblock(exception: false)
p left.sendmsg("x" * 70_000), right.recvmsg[0].size
left.sendmsg_nonblock("abcdef")
data, sender, flags = right.recvmsg(2)
p data, sender.class, flags.anybits?(Socket::MSG_TRUNC)

left, right = UNIXSocket.pair
reader, writer = IO.pipe
left.send_io(writer)
right.recv_io.then { |copy| copy.write("one ") && copy.close }
left.sendmsg("!", 0, nil, Socket::AncillaryData.unix_rights(writer, left))
data, _, _, rights = right.recvmsg(scm_rights: true)
p data, rights.cmsg_is?(:SOCKET, :RIGHTS), rights.unix_rights.map(&:class), rights.unix_rights.map(&:close_on_exec?)
rights.unix_rights[0].write("two")
rights.unix_rights.each(&:close)

# A descriptor that nobody asked for is closed, or the pipe would never end.
left.sendmsg("!", 0, nil, [:SOCKET, :RIGHTS, [writer.fileno].pack("i")])
p right.recvmsg[3].unix_rights
writer.close
p reader.read
left.close
p right.recvmsg

udp = Addrinfo.udp("127.0.0.1", 0).bind
udp.setsockopt(:SOCKET, :TIMESTAMP, true)
udp.setsockopt(:IP, :RECVTTL, true)
udp.sendmsg("when", 0, udp.local_address, Socket::AncillaryData.int(:INET, :IP, :TTL, 7))
data, sender, _, stamp, hops = udp.recvmsg
p data, sender.ip_address, stamp.timestamp.class, hops.int
p udp.getsockopt(:IP, :RECVTTL).bool, Socket::Option.bool(:INET, :TCP, :NODELAY, true)
