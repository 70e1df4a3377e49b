# Threads that never wait still take turns, and what reaches a thread from outside arrives where it may.
done = false
spinner = Thread.new { nil until done }
setter = Thread.new { done = true }
p [spinner, setter].each(&:join).map(&:status)

endless = Thread.new do
  loop { nil }
ensure
  puts "stopped"
end
Thread.pass
p endless.kill.join.alive?

queue = SizedQueue.new(2)
consumers = Array.new(3) { Thread.new { Enumerator.produce { queue.pop }.take_while(&:itself).sum } }
1.upto(100) { |number| queue << number }
queue.close
p consumers.sum(&:value)

queue = Queue.new
steps = []
masked = Thread.new do
  Thread.handle_interrupt(RuntimeError => :never) do
    queue.pop
    steps << :finished
  end
rescue RuntimeError => e
  steps << e.message
end
Thread.pass until masked.stop?
masked.raise("interrupted")
queue << 1
masked.join
p steps

lock = Mutex.new
Thread.new { lock.lock }.join
p lock.locked?

begin
  queue.pop
rescue Exception => e # rubocop:disable Lint/RescueException
  p e.class, e.message.lines.first
end

trap(:USR1) { |number| queue << Signal.signame(number) }
sender = Thread.new { Process.kill(:USR1, Process.pid) }
Thread.pass while queue.empty?
p queue.pop
sender.join
