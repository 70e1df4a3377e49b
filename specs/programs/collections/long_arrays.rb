# Comparison and repetition, at lengths around those that are done in bulk.

[15, 16, 17, 32, 40].each do |length|
  list = (0...length).to_a
  changed = ->(value) { list.each_index.map { |index| list.dup.tap { |copy| copy[index] = value.call(index) } } }
  p [changed.call(:succ.to_proc).count(list), changed.call(:to_f.to_proc).count(list)]
  p(changed.call(:to_f.to_proc).count { |copy| copy.eql?(list) })
end

[[], [1], [1, 2, 3]].each { |list| p([0, 1, 2, 5, 8].map { |count| (list * count).join }) }
