# What a program has dropped is freed, and what it has printed survives the end of memory.
require_relative "../support/limits"

def resident_kilobytes = File.read("/proc/self/status")[/VmRSS:\s*(\d+)/, 1].to_i

survives("abandoned fibers") do
  warm, later = [30_000, 60_000].map do |rounds|
    rounds.times { Fiber.new { binding.eval("loop { Fiber.yield }") }.resume }
    resident_kilobytes
  end
  raise "memory grew from #{warm} KB to #{later} KB" if later > warm + 15_000
end

gives("minor collections on request", true) do
  before = GC.stat(:major_gc_count)
  kept = nil
  100.times do
    kept = "x" * 1_000_000
    GC.start(full_mark: false)
  end
  kept.size == 1_000_000 && GC.stat(:major_gc_count) > before
end

gives("the room of a dead string in a crowded heap", 600_000_000) do
  # On a stack of its own, which takes any stale pointer with it.
  Fiber.new { ("x" * 600_000_000).tap { GC.start }.size }.resume
  1000.times { "x" * 100_000 }
  ("y" * 600_000_000).size
end

{
  "an array" => "all = []; loop { all << 0 }",
  "symbols" => "text = 'x' * 10_000_000; loop { text.succ!.to_sym }"
}.each do |name, growth|
  gives("output before memory ends for #{name}", ["printed", true, 1]) do
    errors = Isolation.scratch_file
    output = IO.popen(["/proc/self/exe", "-e", "print 'printed'", "-e", growth], err: errors, &:read)
    [output, errors.pread(200, 0).include?("NoMemoryError"), Process.last_status.exitstatus]
  end
end
