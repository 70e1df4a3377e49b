require "sweep"

# Methods that need not look at all of a long input, or that have a way to beat the obvious one.
Sweep.cases "scale", {
  "Array#min(count)" => "ints.min(5)",
  "Array#max" => "sorted.max",
  "Array#sum" => "floats.sum",
  "Array#include?" => "sorted.include?(-i)",
  "Array#drop" => "ints.drop(i).size",
  "Array#rotate!" => "ints.rotate!(3).rotate!(-3).size",
  "Array#sample" => "ints.sample(n / 10).size",
  "Hash#first" => "table.first",
  "Hash#dup" => "table.dup.size",
  "String#[] from the end" => "unicode[-1 - (i & 7)]",
  "String#[range]" => "text[i..].size",
  "String#index" => 'unicode.index("99999")',
  "String#count" => 'text.count("\n")',
  "String#partition" => 'unicode.partition(" ").last.bytesize',
  "String#<< and chop!" => "(text << i % 128).chop!.size",
  "Integer#digits" => "((1 << n / 4) - i).digits.size",
}, "", { "huge" => 100_000 }
