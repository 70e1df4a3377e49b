require "date"

def show
  result = yield
  p(Hash === result ? result.sort.to_h : result)
rescue ArgumentError, TypeError => e
  p e.class
end

["2001-02-03T04:05:06.5+09:00", "2001-02-03", "3 Feb 2001 12h28Z", "19990523235521.123[-5:EST]", "224559.05",
 "Sat Aug 28 02:29:34 E. Australia Standard Time 2000", "2000-01-31 13:20:00 S", "1 May 1951 14:00:56. NZDT"].each do |text|
  show { Date._parse(text) }
end
["-023T040506Z", "-w023T040506Z", "2001-02-03T04:05:06+1", "333"].each { |text| show { Date._iso8601(text) } }
["2001-02-03", "04:05", "2001-02-03T04:05:06Z"].each { |text| show { [Date._xmlschema(text).size, Date._rfc3339(text).size] } }

{ "5" => "%-d", " 5" => "%d", "19 05" => "%C %y", "7 p.m." => "%I %p", "-1500" => "%Q", "Sept" => "%b", "1" * 30 => "%Y",
  "20010203" => "%Y%m%d", "12345678901" => "%N%d", "Tokyo Standard Time" => "%Z", "%q" => "%q", "13" => "%m" }.each do |text, format|
  show { Date._strptime(text, format) }
end
{ "2007 4" => "%Y %w", "2024 32 32" => "%Y %W %V", "2001-02-03x" => "%F" }.each { |text, format| show { Date.strptime(text, format) } }

moment = DateTime.new(2001, 2, 3, 4, 5, 6, "+09:00")
["%-z", "%-:::z", "%14Q", "%^+", "%%%", "%-30c"].each { |format| show { moment.strftime(format) } }
show { Date.new(1582, 10, 17).strftime("%j %U %W %G-%V") }

[[2001, 2, 3.5], [2001, 2, 3.5, 0], [2001, 2, 3, 4.5], [2001, 2, 3, 4.5, 0], [2001, 2, 3, 24], [2001, 2, 3, 1, 1, 1, nil]].each do |parts|
  show { DateTime.new(*parts) }
end
show { [Date.jd(2.5), Date.new(2001, 2, 3, 5).start, Date::Infinity.new <=> Float::INFINITY, moment.deconstruct_keys([:zone, "day"])] }
show { Marshal.load("\x04\bU:\tDate[\bU:\rRational[\ai\x03\xCF\xD3Ji\ai\x00o:\x13Date::Infinity\x06:\a@di\xFA".b) }
show { [Date.allocate, Class.new(Date) { def self.new(year) = super(year, 2, 3) }.civil(2001, 4, 5).to_s] }
show { Marshal.load(Marshal.dump(Date.new(2001).tap { |date| date.instance_variable_set(:@note, 1) })).instance_variables }

# The commonest shapes, and texts that only begin like them.
["March 4, 2020", "4 mar 0068", "Wed, 4 Mar 2020 05:06:07 GMT", "sunday May 31 2020 05:06:07 -0530", "March 4, 2020 BC",
 "Sept 4, 2020", "4 March 20", "March 4, 2020 05:06:07 EST", "2020-03-04T05:06:07.50+02:00", "2020-03-04T05:06:07+02"]
  .each { |text| p Date._parse(text).sort }
