# Differentiates, simplifies, prints and evaluates expression trees, with Data and pattern matching.
Num = Data.define(:value)
Var = Data.define(:name)
Add = Data.define(:left, :right)
Mul = Data.define(:left, :right)
Pow = Data.define(:base, :exponent)
Sample = Struct.new(:nodes, :value, :text, keyword_init: true)

module Algebra
  module_function

  def build(source)
    case source
    in Integer then Num.new(source)
    in Symbol then Var.new(name: source)
    in [:+, first, *rest] then rest.reduce(build(first)) { |sum, term| Add.new(sum, build(term)) }
    in [:*, left, right] then Mul.new(build(left), build(right))
    in [:**, base, Integer => exponent] then Pow.new(base: build(base), exponent:)
    end
  end

  def derive(tree, variable)
    case tree
    in Var[^variable] then Num[1]
    in Num | Var then Num[0]
    in Add[left, right] then Add[derive(left, variable), derive(right, variable)]
    in Mul[left, right] then Add[Mul[derive(left, variable), right], Mul[left, derive(right, variable)]]
    in Pow[base:, exponent:] then Mul[Mul[Num[exponent], tree.with(exponent: exponent - 1)], derive(base, variable)]
    end
  end

  def simplify(tree)
    case tree
    in Add | Mul then rewrite(tree.with(left: simplify(tree.left), right: simplify(tree.right)))
    in Pow then rewrite(tree.with(base: simplify(tree.base)))
    else tree
    end
  end

  def rewrite(tree)
    case tree
    in Add[Num[a], Num[b]] then Num[a + b]
    in Mul[Num[a], Num[b]] then Num[a * b]
    in Add[Num[0], other] then other
    in Add[other, Num[0]] then other
    in Mul[Num[0], _] | Mul[_, Num[0]] then Num[0]
    in Mul[Num[1], other] then other
    in Mul[other, Num[1]] then other
    in Add[left, right] if left == right then Mul[Num[2], left]
    in { exponent: 0 } then Num[1]
    in { base:, exponent: 1 } then base
    else tree
    end
  end

  def evaluate(tree, **values)
    case tree
    in Num[value:] then value
    in Var[name:] then values.fetch(name)
    in Add[left:, right:] then (evaluate(left, **values) + evaluate(right, **values)) % 1_000_003
    in Mul[left:, right:] then evaluate(left, **values) * evaluate(right, **values) % 1_000_003
    in Pow[base:, exponent:] then evaluate(base, **values).pow(exponent, 1_000_003)
    end
  end

  def show(tree)
    case tree
    in Num | Var then tree.to_h.values.first.to_s
    in Add[left, right] then "(#{show(left)} + #{show(right)})"
    in Mul[left, right] then "#{show(left)}*#{show(right)}"
    in Pow[base, exponent] then "#{show(base)}^#{exponent}"
    end
  end

  def subtrees(tree, seen = Hash.new(0))
    seen[tree] += 1
    tree.to_h.each_value { |child| subtrees(child, seen) if child.is_a?(Data) }
    seen
  end
end

def invent(random, depth)
  return [:x, :y, :x, random.rand(1..5)].sample(random:) if depth.zero?

  case random.rand(5)
  when 0, 1 then [:+, *Array.new(random.rand(2..3)) { invent(random, depth - 1) }]
  when 2, 3 then [:*, invent(random, depth - 1), invent(random, depth - 1)]
  else [:**, invent(random, depth - 1), random.rand(2..4)]
  end
end

random = Random.new(11)
samples = Array.new(1500) do
  tree = Algebra.build(invent(random, 4))
  result = %i[x y].reduce(tree) { |expression, variable| Algebra.simplify(Algebra.derive(expression, variable)) }
  Sample.new(nodes: Algebra.subtrees(result).size, value: Algebra.evaluate(result, x: 3, y: 7), text: Algebra.show(result))
end
samples.each_slice(250) do |group|
  group.max_by(&:nodes) => { nodes:, value:, text: }
  puts "#{group.sum(&:nodes)} subtrees; largest #{nodes}, worth #{value}: #{text[0, 50]}"
end
