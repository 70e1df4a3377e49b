# Local times that the clock skips or shows twice, and fields at the edges of their ranges.
ENV["TZ"] = "EST5EDT,M3.2.0,M11.1.0"
[[2021, 3, 14, 2, 30], [2021, 3, 14, 3], [2021, 2, 31], [2021, 1, 1, 24], [2021, 12, 31, 23, 59, 60], [40_000, 7]].each do |fields|
  time = Time.local(*fields)
  p [time, time.zone, time.dst?, time.yday, Time.utc(*fields), Time.new(*fields, in: "+02:00").to_i]
end
[true, false].each { |dst| p Time.local(0, 30, 1, 7, 11, 2021, 0, 0, dst, nil) }
