# `to_a` on some of an Array's enumerators gives what their methods yield, and respects a program's own methods.
[[], [1], [1, 2, 3, 4, 5]].product([1, 2, 5, 6], %i[each_slice combination repeated_permutation]) do |list, count, name|
  yielded = []
  list.public_send(name, count) { |row| yielded << row }
  p [list.size, count, name, yielded.size, list.public_send(name, count).to_a == yielded]
end

list = (1..200).to_a
list.each_slice(100).to_a[0][0] = :changed
p list[0]

later = list.combination(2)
list.replace([7, 8, 9])
p later.to_a

def list.each = yield(:own)
def list.combination(_count) = yield(:mine)
p list.each_slice(2).to_a, later.to_a
