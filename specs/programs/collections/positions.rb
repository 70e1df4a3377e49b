# Every way to name positions in an Array, at and around its ends.
def outcome
  yield.inspect
rescue StandardError => e
  "#{e.class}: #{e.message}"
end

def changed(size)
  array = Array.new(size) { |index| index }
  outcome { [yield(array), array] }
end

[-5, -4, -1, 0, 3, 4].each do |start|
  puts changed(3) { |a| a.insert(start, :x) }, changed(3) { |a| a.delete_at(start) }, changed(3) { |a| a[start] = :x }
  puts changed(3) { |a| a.rotate!(start) }, changed(3) { |a| a.first(start) }, changed(3) { |a| a.pop(start) }
  [-1, 0, 2, 9].each do |count|
    puts [
      changed(3) { |a| a[start, count] }, changed(3) { |a| a[start, count] = %i[x y] },
      changed(3) { |a| a[start, count] = a }, changed(3) { |a| a.slice!(start, count) },
      changed(3) { |a| a.fill(:x, start, count) }, changed(3) { |a| a[start...count] },
      changed(3) { |a| a[start..count] = :x }, changed(3) { |a| a.values_at(start..count) },
      changed(3) { |a| a.fill(start..count) { |index| -index } }
    ].join(" | ")
  end
end

# Both ends of a long Array, whose storage moves as it is used as a queue.
queue = (1..40).to_a
300.times do |step|
  queue.unshift(step, -step) if step % 3 == 0
  queue.push(queue.shift)
  queue.delete_at(step % 7)
  queue.insert(step % 11, step) if step.odd?
  queue.concat(queue.first(1)) if step % 50 == 0
end
p queue
p queue.unshift(*queue).concat(queue).size
