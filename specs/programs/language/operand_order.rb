# An operand is read once, whatever the rest of the expression then does to its variable.

a = [10, 20]
i = 0
a[i] += (i = 1)
p a

a = [10, 20]
i = 0
bump = -> { i += 1 }
a[i] += bump.call
p a

a = [10, 20]
k = 0
update = -> { a[k] += @later.call }
@later = -> { k += 1 }
update.call
p a

def through_eval(a, i)
  a[i] += eval("i = 1")
  a
end
p through_eval([10, 20], 0)

x = 1
y = 2
x, y = y, x
p [x, y]

list = [1, 2, 3]
puts "#{list} #{list.pop} #{list}"

def show(*values) = p(values)
list = [1, 2, 3]
show(*list, list.pop)
show(*list, list.pop, *list)

box = Object.new
def box.value=(_)
  :ignored
end
p(box.value = x)
p((box.value, y = 5, 6))

subject = 1
case subject
when (subject = 2) then p :changed
when 1 then p :kept
end

first, (second, *middle, last), *rest, final = 1, [2, 3, 4, 5], 6, 7
p [first, second, middle, last, rest, final]
