require "sweep"

Sweep.cases "Range", {
  "each" => "t = 0; (0...n).each { |k| t += k ^ i }; t",
  "for" => "t = 0; for k in 0...n do t += k ^ i end; t",
  "map" => "(1..n).map { |k| k * i }",
  "select" => "(1..n).select { |k| k & i == 0 }",
  "inject" => "(1..n).inject(i) { |t, k| t ^ k }",
  "step" => "t = 0; (0..n).step(2) { |k| t += k ^ i }; t",
  "reverse_each" => "t = 0; (0..n).reverse_each { |k| t += k ^ i }; t",
  "to_a" => "(i..i + n).to_a",
  "sum" => "(1..i).sum",
  "size" => "(1..i).size",
  "include?" => "(100..900).include?(i)",
  "cover?" => "(1.0..x).cover?(50)",
  "bsearch" => "(0..1024).bsearch { |k| k * k >= i }",
  "of strings" => '("a".."z").to_a[i & 15]',
}

Sweep.cases "Enumerable", {
  "to_a" => "list.to_a",
  "map" => "list.map { |v| v + i }",
  "select" => "list.select { |v| v > i }",
  "find" => "list.find { |v| v == i }",
  "first" => "list.first(3)",
  "include?" => "list.include?(i)",
  "inject" => "list.inject(i) { |t, v| t ^ v }",
  "sum" => "list.sum(i)",
  "max" => "list.max",
  "min_by" => "list.min_by { |v| v ^ i }",
  "sort_by" => "list.sort_by { |v| v ^ i }",
  "each_with_index" => "t = i; list.each_with_index { |v, k| t += v * k }; t",
  "each_slice" => "list.each_slice(4).map(&:sum)",
  "each_cons" => "list.each_cons(2).count { |a, b| a + i < b }",
  "zip" => "list.zip(ints)",
  "uniq" => "list.uniq { |v| v & i }",
  "grep" => "list.grep(0..i)",
  "tally" => "list.tally",
  "to_set" => "list.to_set",
  "chunk" => "list.chunk { |v| v > i }.to_a",
  "chunk_while" => "list.chunk_while { |a, b| a < b }.to_a",
  "slice_when" => "list.slice_when { |a, b| a + i < b }.to_a",
  "cycle" => "list.cycle.first(9)",
}

Sweep.cases "Enumerator", {
  "new" => "Enumerator.new { |y| n.times { |k| y << k + i } }.to_a",
  "next" => "e = ints.each; t = i; n.times { t += e.next }; t",
  "loop until the end" => "e = ints.each; t = i; loop { t += e.next }; t",
  "with_index" => "t = 0; ints.each.with_index(i) { |v, k| t += v * k }; t",
  "with_object" => "ints.each.with_object([i]) { |v, a| a << v }",
  "produce" => "Enumerator.produce(i) { |v| v + 3 }.take(n)",
  "lazy" => "(i..).lazy.map { |v| v * 3 }.select(&:even?).first(n)",
}

Sweep.cases "Fiber", {
  "new" => "Fiber.new { |v| v + 1 }.resume(i)",
  "switch" => "(@fiber ||= Fiber.new { |v| loop { v = Fiber.yield(v + 1) } }).resume(i)",
}

Sweep.cases "Thread", {
  "local" => "Thread.current[:depth] = i; Thread.current[:depth]",
  "Mutex" => "(@lock ||= Mutex.new).synchronize { i + 1 }",
  "Queue" => "q = (@queue ||= Queue.new); q << i; q.pop",
}
