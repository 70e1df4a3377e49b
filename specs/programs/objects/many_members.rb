# A Struct or a Data with many members behaves like one with few.
[64, 65, 129, 300].each do |count|
  values = [*0...count]
  names = values.map { :"a#{it}" }

  record = Struct.new(*names).new(*values)
  p values.all? { record[it] == it }, record == record.dup
  p(values.none? { |index| record.dup.tap { it[index] = nil }.eql?(record) })
  p record.class.new(a0: 1, names.last => 2).to_a.values_at(0, 1, -1)

  point = Data.define(*names).new(**names.zip(values).to_h)
  p point.to_h.values == values, point == point.class.new(*values), point.with(a63: nil).to_h.values_at(:a62, :a63)
end
