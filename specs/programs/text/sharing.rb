# Long Strings share their bytes, and none sees another's changes.
def ends(text) = "#{text[0, 3]}..#{text[-3, 3]} (#{text.size})"

def report
  original = "0123456789" * 20
  copy = original.dup
  tail = original[50..]
  replaced = (+"").replace(original)
  original.setbyte(199, 33)
  original << "end"
  copy.slice!(0, 5)
  copy << "more"
  tail.chop!
  tail << "?"
  replaced.clear
  replaced << "new"
  queue = +"abcdef"
  30.times do |round|
    queue.slice!(0, 2)
    queue << round.to_s << "-"
  end
  doubled = +"ab"
  7.times { doubled << doubled }
  doubled[1, 2] = doubled
  [original, copy, tail, replaced, queue, doubled].map { |text| ends(text) }
end

first = report
puts first
p(Array.new(20) { report }.all?(first))

kept = -("ke" + "pt")
200.times { |number| -"dropped #{number}" }
GC.start
p kept.equal?(-("k" + "ept")), -("dropped" + " 7") == "dropped 7"

line = +"one\ntwo\n"
line.each_line { |part| line.replace(part.upcase) }
p line
