# Picks versions, orders builds and finds cliques in a graph of packages, with Set, Comparable and memoizing Hashes.
class Version
  include Comparable
  attr_reader :parts

  def initialize(text) = @parts = text.split(".").map(&:to_i).freeze
  def <=>(other) = parts <=> other.parts
  def hash = parts.hash
  def eql?(other) = self == other
  def bump = Version.new("#{parts.first + 1}.0.0")
  def to_s = parts.join(".")
end

Package = Struct.new(:name, :versions, :needs) do
  def best(ranges) = versions.select { |version| ranges.all? { |range| range.cover?(version) } }.max
end

class Registry
  include Enumerable

  def initialize(packages)
    @packages = packages.to_h { |package| [package.name, package] }
    @closures = Hash.new do |memo, name|
      memo[name] = @packages[name].needs.keys.reduce(Set.new) { |all, other| all | memo[other] << other }
    end
  end

  def each(&) = @packages.each_value(&)
  def closure(name) = @closures[name]

  def resolve(root)
    wanted = Hash.new { |hash, name| hash[name] = [] }
    [root, *closure(root)].each { |name| @packages[name].needs.each { |other, range| wanted[other] << range } }
    wanted.to_h { |name, ranges| [name, @packages[name].best(ranges)] }
  end

  def stages
    waiting = to_h { |package| [package.name, package.needs.keys.to_set] }
    done = Set.new
    [].tap do |stages|
      until waiting.empty?
        ready = waiting.select { |_, needs| needs <= done }.keys
        stages << ready.sort
        done.merge(ready)
        waiting = waiting.except(*ready)
      end
    end
  end

  def neighbours
    @neighbours ||= each_with_object(Hash.new { |hash, name| hash[name] = Set.new }) do |package, links|
      package.needs.each_key do |other|
        links[package.name] << other
        links[other] << package.name
      end
    end
  end

  def cliques(chosen = Set.new, candidates = neighbours.keys.to_set, excluded = Set.new, &block)
    return yield chosen if candidates.empty? && excluded.empty?

    candidates.to_a.each do |name|
      cliques(chosen + [name], candidates & neighbours[name], excluded & neighbours[name], &block)
      candidates.delete(name)
      excluded.add(name)
    end
  end

  def hops(start)
    seen = Set[start]
    frontier = [start]
    (0..).find { (frontier = frontier.flat_map { |name| neighbours[name].select { |other| seen.add?(other) } }).empty? }
  end
end

random = Random.new(3)
names = ("aaa".."zzz").step(13).first(900).map { |stem| "lib-#{stem}" }
packages = names.each_with_index.map do |name, position|
  versions = Array.new(24) { Version.new(Array.new(3) { random.rand(4) }.join(".")) }.uniq.sort
  needs = names.first(position).last(120).sample(random.rand(2..6), random:).to_h do |other|
    least = Version.new("1.#{random.rand(3)}.#{random.rand(4)}")
    [other, least...least.bump.bump]
  end
  Package.new(name, versions, needs)
end
registry = Registry.new(packages)

puts "closures: #{registry.sum { |package| registry.closure(package.name).size }}"
stages = registry.stages
puts "#{stages.size} stages, widest #{stages.max_by(&:size).first(4).join(" ")}"
names.last(300).each_slice(100) do |roots|
  picks = roots.each_slice(5).flat_map { |root, *| registry.resolve(root).values }
  puts picks.compact.tally.sort.last(3).map { |version, count| "#{version} x#{count}" }.join(", ")
end
sizes = Hash.new(0)
registry.cliques { |clique| sizes[clique.size] += 1 }
puts "cliques: #{sizes.sort.to_h}"
puts "hops: #{names.each_slice(6).map { |name, *| registry.hops(name) }.minmax}"
