# Times at the edges of the calendar and of summer time, and dumps that must be CRuby's to the byte.
ENV["TZ"] = "EST5EDT,M3.2.0,M11.1.0"
FORMAT = "%F %T.%12N %z %Z|%G-%V-%u %j %U %W|%-d %_5m %^b %#p %10A %s|%:::z %-y %C"
times = [
  Time.local(2021, 3, 14, 2, 30), Time.local(2021, 11, 7, 1, 30), Time.utc(-5, 1, 1), Time.utc(10**20, 2, 29),
  Time.at(1/3r, in: "-00:30"), Time.at(-0.25), Time.new("2020-12-31 23:59:60.5 +09:00"), Time.utc(2024, 12, 30).ceil(3)
]
times.each do |time|
  puts time.inspect, time.strftime(FORMAT)
  p Marshal.dump(time), Marshal.load(Marshal.dump(time)) == time
end

Point = Struct.new(:x, :y)
shared = +"é"
values = [
  [0, 122, 123, -123, -124, 256, -256, -257, (2**30) - 1, 2**30, -(2**30), -(2**30) - 1, 2**64],
  [100.0, 1e-4, 1e-5, 123.0, -0.0, 1.5, 1.5, 1e100, 12_345_678_901_234_567.0], [shared, shared, :é, :é],
  Point.new(1..2, /a/mi), Set[1], Hash.new(5).update("a".encode("EUC-JP") => "b".encode("EUC-JP")), [1/3r, 2i]
]
values.each do |value|
  dump = Marshal.dump(value)
  p dump, Marshal.load(dump)
  whole = (0...dump.size).select { |length| Marshal.load(dump[0, length]) rescue ArgumentError === $! ? false : raise }
  puts "loaded from only #{whole} bytes" unless whole.empty?
end

["\x04\b#{"[\x06" * 1_000_000}0", "\x04\b\"\x04\xFF\xFF\xFF\x7F", "\x04\b@\x06"].each do |data|
  Marshal.load(data)
rescue ArgumentError, SystemStackError => e
  p e.class
end
