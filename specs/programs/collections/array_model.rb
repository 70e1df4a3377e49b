# Random changes to Arrays that may share storage, checked against models that are rebuilt element by element.
def rebuilt(size) = Array.new(size) { yield it }
def cut(model, start, count) = rebuilt(count.clamp(0, model.size - start)) { model[start + it] }

def spliced(model, start, count, values)
  count = count.clamp(0, model.size - start)
  rebuilt(model.size - count + values.size) do |index|
    next model[index] if index < start

    index < start + values.size ? values[index - start] : model[index - values.size + count]
  end
end

def derive(rng, array, model)
  size = model.size
  start = rng.rand([size, 6].min + 1)
  count = size - rng.rand([size, 12].min + 1)
  case rng.rand(11)
  when 0 then [array.dup, model]
  when 1 then [array.clone, model]
  when 2 then [array[start..], cut(model, start, size)]
  when 3 then [array[start, count], cut(model, start, count)]
  when 4 then [array[start...count], cut(model, start, count - start)]
  when 5 then [array[start..(count - size - 1)], cut(model, start, count - start)]
  when 6 then [array.drop(start), cut(model, start, size)]
  when 7 then [array.last(count), cut(model, size - count, count)]
  when 8 then [[1, 2].replace(array), model]
  when 9 then [array.dup.freeze.take(count), cut(model, 0, count)]
  else
    _, *rest = array
    [rest, cut(model, [1, size].min, size)]
  end
end

# Changes `array`, and gives its new model.
def change(rng, array, model, value)
  size = model.size
  at = rng.rand(size)
  case rng.rand(17)
  when 0 then (array[at] = value) && spliced(model, at, 1, [value])
  when 1 then (array[at - size] = value) && spliced(model, at, 1, [value])
  when 2 then (array[size] = value) && spliced(model, size, 0, [value])
  when 3 then (array << value) && spliced(model, size, 0, [value])
  when 4 then array.pop && cut(model, 0, size - 1)
  when 5 then array.shift && cut(model, 1, size)
  when 6 then array.unshift(value) && spliced(model, 0, 0, [value])
  when 7 then array.insert(at, value) && spliced(model, at, 0, [value])
  when 8 then array.delete_at(at) && spliced(model, at, 1, [])
  when 9 then (array[at..(at + 1)] = [value]) && spliced(model, at, 2, [value])
  when 10 then array.reverse! && rebuilt(size) { model[size - 1 - it] }
  when 11 then array.rotate!(at) && rebuilt(size) { model[(it + at) % size] }
  when 12 then array.fill(value, at, 1) && spliced(model, at, 1, [value])
  when 13 then array.concat([value, value]) && spliced(model, size, 0, [value, value])
  when 14 then array.slice!(at, 2) && spliced(model, at, 2, [])
  when 15 then (array[at, 1] = array) && spliced(model, at, 1, model)
  else array.map! { it } && model
  end
end

rng = Random.new(7)
pairs = Array.new(4) { [[], []] }
faults = 0
600.times do |step|
  slot = rng.rand(pairs.size)
  array, model = pairs[slot]
  if !model.size.between?(50, 200)
    pairs[slot] = Array.new(2) { rebuilt(90) { it.even? ? it : "s#{it}" } }
  elsif rng.rand(2).zero?
    pairs[rng.rand(pairs.size)] = derive(rng, array, model)
  else
    pairs[slot] = [array, change(rng, array, model, "v#{step}")]
  end
  GC.start(full_mark: step % 200 == 0) if step % 100 == 0
  faults += pairs.count { |real, expected| real != expected }
end
p faults, pairs.map { |array, _| [array.size, array.first, array.last] }

# One compiled body stores, shares and stores again.
def snapshot(array, round)
  array[1] = round
  array << round
  copy = array[0, 100]
  array[1] = -1
  copy[2] = round
  rest = array[1..]
  rest.pop
  rest << :other
  copy[1] + array[2] + array.pop
end
numbers = (0...100).to_a
p (0...3000).sum { snapshot(numbers, it) }, numbers.sum

def slices(array, first, last) = [array[first..last], array[first...last], array[first..]]

def with_range(first, last)
  array = [0, 1, 2]
  array[first..last] = [:x]
  array
rescue RangeError => e
  e.message
end
ends = (-5..5).to_a.product((-5..5).to_a)
answers = Array.new(8) { ends.map { |first, last| [slices([0, 1, 2], first, last), with_range(first, last)] } }
p answers.uniq.size
answers.last.each_slice(11) { p it }
