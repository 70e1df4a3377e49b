# Each job runs at its usual size and at ten times that. Memory must grow far less than a hundredfold, and the long jobs
# would pass the cap on time if theirs did. With an argument, even an empty one, the costs are printed.
require_relative "../support/limits"
require_relative "../support/sources"
require "json"

LARGEST_RATIO = 25
NOISE_IN_KILOBYTES = 4000

def nest(depth) = depth.times.inject([]) { |inner, _| [inner] }
def records(count) = Array.new(count) { { "id" => it, "name" => "é#{it}", "tags" => [it.to_s, 1.5] } }
def kilobytes(field) = File.read("/proc/self/status")[/^#{field}:\s*(\d+)/, 1].to_i

def cost
  before = [Isolation.processor_time, kilobytes("VmRSS")]
  yield
  { seconds: (Isolation.processor_time - before[0]).round(3), kilobytes: kilobytes("VmHWM") - before[1] }
end

# Each has its usual size.
JOBS = {
  "statements" => [10_000, ->(size) { binding.eval(Sources::FLAT["statements"][size]) }],
  "variables" => [10_000, ->(size) { binding.eval(Sources::FLAT["variables"][size]) }],
  "guards" => [5000, ->(size) { binding.eval(Sources::FLAT["guards"][size]) }],
  "keyword parameters" => [500, ->(size) { binding.eval(Sources::FLAT["keyword parameters"][size]) }],
  "a sum" => [500, ->(size) { binding.eval(Sources::NESTED["sum"][size]) }],
  "recursion" => [1000, ->(size) { (down = ->(left) { left == 0 ? caller : down.call(left - 1) }).call(size) }],
  "inspect of a nest" => [300, ->(size) { nest(size).inspect }],
  "hash and == of a nest" => [300, ->(size) { { nest(size) => 1 }.fetch(nest(size)) }],
  "flatten and dig of a nest" => [50_000, ->(size) { nest(size).then { [it.flatten, it.dig(*[0] * size)] } }],
  "a list of objects" => [200_000, ->(size) { nest(size).then { GC.start } }],
  "a list of strings" => [50_000, ->(size) { size.times.inject(nil) { |inner, _| (+"").tap { it.instance_variable_set(:@a, inner) } } && GC.start }],
  "Marshal" => [10_000, ->(size) { Marshal.load(Marshal.dump(records(size))) }],
  "JSON" => [10_000, ->(size) { JSON.parse(JSON.generate(records(size))) }],
  "inspect" => [10_000, ->(size) { records(size).inspect }],
  "appending" => [200_000, ->(size) { size.times.with_object(+"") { |_, text| text << "é" } }],
  "a queue" => [200_000, ->(size) { Array.new(size, 0).then { |queue| size.times { queue << queue.shift } } }],
  "a Hash as a queue" => [50_000, ->(size) { size.times.to_h { [it, 0] }.then { |table| size.times { table[-it - 1] = table.shift } } }],
  "gsub and scan" => [50_000, ->(size) { ("é a" * size).gsub(/a/) { "b" }.scan(/\w/) }],
  "format and pack" => [50_000, ->(size) { [format("%d" * size, *1..size), [*1..size].pack("Nw" * (size / 2))] }],
  "fibers" => [20, ->(size) { Array.new(size) { Fiber.new { Fiber.yield }.tap(&:resume) } }]
}.freeze

JOBS.each do |name, (size, job)|
  survives(name) do
    small, large = [size, size * 10].map { |count| cost { job.call(count) } }
    raise "#{small} became #{large}" if large[:kilobytes] > [small[:kilobytes], NOISE_IN_KILOBYTES].max * LARGEST_RATIO

    puts "#{name}: #{small} then #{large}" if ARGV[0]
  end
end
