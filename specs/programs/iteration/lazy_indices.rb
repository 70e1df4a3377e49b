# Lazy has a `with_index` of its own, but its `each_with_index` is Enumerator's, which runs a block at once.
letters = %w[a b].lazy
p(letters.each_with_index { |letter, index| p [letter, index] })
p(letters.with_index { |letter, index| p [letter, index] })
p letters.each_with_index, letters.each_with_index.size, letters.each_with_index.to_a
p letters.each_with_index.map { |letter| letter }.to_a
p (1..).lazy.each_with_index.map { |number, index| number * index }.first(3)
p (1..).lazy.each_with_index.select { |_, index| index.odd? }.first(2)
p (1..).lazy.map { it * 2 }.each_with_index.reject { |_, index| index < 2 }.take(2).to_a
p (1..).lazy.to_enum(:each_with_index).first(2)

%i[chunk_while slice_when].each do |name|
  letters.send(name)
rescue ArgumentError => error
  puts error.message
end
