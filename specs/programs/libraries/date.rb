require "date"

def show
  p yield
rescue ArgumentError => e
  puts "#{e.class}: #{e.message}"
end

[[2024, 2, 29], [1582, 10, 4], [1500, 2, -1], [-1, 1, 1], [2021, 1, 3], [2023, 2, 29], [1582, 10, 10]].each do |parts|
  show { Date.new(*parts).then { |date| [date, (date + 1).to_s, (date >> 12).to_s, date.cweek, date.strftime("%a %j %G-%V %s %Q")] } }
end
time = DateTime.new(2001, 2, 3, 4, 5, 6.5, "+09:00")
p time, time.new_offset(0).iso8601(3), time + 0.5, time - Date.new(2001, 1, 1), time.to_time, time.httpdate, time.jisx0301
p Marshal.load(Marshal.dump(time)) == time, Time.utc(2020, 1, 2, 3).to_datetime, (Date.new(2020, 1, 30)..Date.new(2020, 2, 2)).map(&:day)

[
  "2001-02-03T04:05:06.789+09:00", "Sat, 03 Feb 2001 04:05:06 GMT", "Sat Feb  3 04:05:06 JST 2001", "3rd Feb 2001", "Feb 3, 01 4pm",
  "20010203T040506Z", "2001/2/3 4:05 PM EST", "03.02.2001", "H13.02.03", "2001-W05-6", "2001-034", "3-Feb-2001", "May 2020",
  "2001-02-03 04:05:06 -0330", "10:20", "2001/02", "1 Jan 44 BC", "nothing"
].each { |text| p Date._parse(text).sort }
[["2001 04 6", "%Y %U %w"], ["010203", "%y%m%d"], ["3 feb 2001 1:02pm +01", "%d %b %Y %I:%M%p %z"], ["-1", "%s"], ["2001-02-30", "%F"]]
  .each { |text, format| show { DateTime.strptime(text, format).to_s } }
%i[iso8601 rfc3339 xmlschema rfc2822 httpdate jisx0301].each { |name| puts DateTime.public_send(name, time.public_send(name)) }
show { Date.parse("x" * 200) }
