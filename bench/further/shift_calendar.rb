# Books meetings into rooms and prints timesheets, with Time, format, and exceptions for whatever is refused.
class BookingError < StandardError; end
class Closed < BookingError; end

class Clash < BookingError
  attr_reader :other

  def initialize(other)
    @other = other
    super("taken until #{other.finish.strftime("%H:%M")}")
  end
end

class Meeting
  attr_reader :owner, :start, :minutes

  def self.parse(line)
    owner, date, clock, minutes = line.split(";")
    new(owner, Time.utc(*date.split("-").map { Integer(_1, 10) }, *clock.split(":").map(&:to_i)), Integer(minutes))
  rescue ArgumentError, TypeError => e
    raise BookingError, "unreadable: #{e.message}"
  end

  def initialize(owner, start, minutes)
    @owner = owner
    @start = start
    @minutes = minutes
  end

  def finish = start + minutes * 60
  def overlaps?(other) = start < other.finish && other.start < finish
  def moved_to(time) = Meeting.new(owner, time, minutes)
end

class Room
  def initialize = @days = Hash.new { |days, key| days[key] = [] }
  def meetings = @days.values.flatten

  def book(meeting)
    start = meeting.start
    raise Closed, "closed on #{start.strftime("%A")}s" if start.saturday? || start.sunday?
    raise Closed, "closed at night" unless (7..19).cover?(start.hour)

    day = @days[[start.year, start.yday]]
    other = day.find { |booked| booked.overlaps?(meeting) }
    raise Clash, other if other

    day << meeting
  end
end

random = Random.new(5)
people = %w[Ada Bjørn Chen Dara Émile Farah Gus Hana]
requests = Array.new(60_000) do |number|
  time = Time.utc(2024, 1, 1, 6) + random.rand(730) * 86_400 + random.rand(56) * 900
  [people.sample(random:), time.strftime("%F;%R"), number % 41 == 0 ? "soon" : random.rand(1..6) * 15].join(";")
end

rooms = Array.new(12) { Room.new }
refusals = Hash.new(0)
handled = 0
requests.each_with_index do |line, number|
  attempts = 0
  meeting = Meeting.parse(line)
  begin
    rooms[number % rooms.size].book(meeting)
  rescue Clash => e
    meeting = meeting.moved_to(e.other.finish)
    retry if (attempts += 1) < 3
    raise
  end
rescue BookingError => e
  refusals[[e.class, e.cause&.class, e.message[0, 9]]] += 1
ensure
  handled += 1
end
refusals.each { |(kind, cause, text), count| printf("%-13s %-14s %-10s %6d of %d\n", kind, cause, text, count, handled) }

meetings = rooms.flat_map(&:meetings).sort_by { |meeting| [meeting.start, meeting.owner, meeting.minutes] }
sheet = meetings.map do |meeting|
  local = meeting.start.getlocal("+05:30")
  format("%<owner>-8s %<from>s %<hours>5.2f h", owner: meeting.owner, from: local.iso8601, hours: meeting.minutes / 60.0)
end
puts sheet.values_at(0, sheet.size / 2, -1), sheet.sum(&:size)
meetings.group_by { |meeting| meeting.start.strftime("%G-W%V") }.first(4).each do |week, held|
  hours, minutes = held.sum(&:minutes).divmod(60)
  puts "%s %4d:%02d from %s" % [week, hours, minutes, held.map(&:start).min.to_s]
end
