# Generators, lazy chains and a merge of external enumerators feed a pool of threads through queues.
Job = Struct.new(:id, :due, :kind, :payload)

def arrivals(kind, seed)
  Enumerator.new do |out|
    random = Random.new(seed)
    due = 0
    (1..).each { |id| out << Job.new("#{kind}-#{id}", due += random.rand(1..9), kind, random.rand(2..5000)) }
  end
end

def merge(*sources)
  Enumerator.new { |out| loop { out << sources.min_by { |source| source.peek.due }.next } }
end

def collatz(start) = Enumerator.produce(start) { |value| value.even? ? value / 2 : 3 * value + 1 }

HANDLERS = {
  steps: ->(number) { collatz(number).take_while { |value| value != 1 }.size },
  divisors: ->(number) { (1..).lazy.take_while { |k| k * k <= number }.select { |k| (number % k).zero? }.count },
  runs: ->(number) { (number**3).to_s(2).each_char.chunk_while { |a, b| a == b }.map(&:size).max },
  digits: :digits.to_proc >> :sum.to_proc
}.freeze

class Pool
  def initialize(size)
    @inbox = SizedQueue.new(64)
    @lock = Mutex.new
    @idle = ConditionVariable.new
    @pending = 0
    @totals = Hash.new(0)
    @workers = Array.new(size) { Thread.new { work } }
  end

  def <<(job)
    @lock.synchronize { @pending += 1 }
    @inbox << job
  end

  def drain
    @lock.synchronize do
      @idle.wait(@lock) until @pending.zero?
      @totals.sort.to_h
    end
  end

  def stop
    @inbox.close
    @workers.sum(&:value)
  end

  private

  def work
    Thread.current[:done] = 0
    while (job = @inbox.pop)
      result = HANDLERS.fetch(job.kind).call(job.payload)
      Thread.current[:done] += 1
      @lock.synchronize do
        @totals[job.kind] += result
        @idle.broadcast if (@pending -= 1).zero?
      end
    end
    Thread.current[:done]
  end
end

pool = Pool.new(4)
jobs = merge(*HANDLERS.keys.each_with_index.map { |kind, seed| arrivals(kind, seed) })
batches = jobs.lazy.reject { |job| (job.payload % 10).zero? }.with_index.map { |job, index| [index, job] }.each_slice(15_000)
batches.first(6).each do |batch|
  batch.each { |_, job| pool << job }
  gaps = batch.map(&:last).each_cons(2).map { |before, after| after.due - before.due }
  puts "#{batch.last.first} #{batch.last.last.id} #{gaps.minmax} #{pool.drain}"
end
puts pool.stop
