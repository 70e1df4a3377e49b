# What every generated program builds on.
class Failure < StandardError; end

Pair = Struct.new(:left, :right)

class Box
  attr_accessor :content

  def initialize(content) = @content = content
  def +(other) = Box.new(@content + other.content)
end

class Subject
  attr_accessor :peer, :round, :i0
  attr_reader :digest

  def initialize(changes)
    @changes = changes
    @digest = @round = @i0 = 0
    @n0 = 0.5
  end

  # Makes a value part of the output.
  def note(value)
    @digest = (@digest * 31 + value.inspect.sum) % 1_000_000_007
    value
  end

  def whole(number) = number.finite? ? number.to_i : 0
  def change(index) = @changes.delete(index)&.call(self)
  def forward(name, ...) = send(name, ...)
  def method_missing(name, ...) = name.start_with?("missing_") ? send(name[8..], ...) : super

  def twice(value)
    yield value
    yield value + 1
  ensure
    note(value)
  end
end

# Gives a core method a result that is one greater, until the program is over.
def patch(owner, name)
  original = owner.instance_method(name)
  $patches << [owner, name, original]
  owner.define_method(name) { |*arguments| original.bind_call(self, *arguments) + 1 }
end

# Prints a line for each round. The block runs the round on a subject.
def run(seed, subjects, rounds)
  $patches = []
  subjects.zip(subjects.rotate) { |subject, peer| subject.peer = peer }
  rounds.times do |round|
    subjects.each { |subject| subject.round = round }
    outcome = catch(:out) do
      yield subjects[round < rounds / 2 ? 0 : round % 2], round
    rescue Failure, ZeroDivisionError, FloatDomainError => e
      "#{e.class}: #{e.message}"
    end
    puts "#{seed} #{round} #{outcome} #{subjects.map(&:digest)}"
  end
  $patches.reverse_each { |owner, name, original| owner.define_method(name, original) }
end

$stdout.sync = true
