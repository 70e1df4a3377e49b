require_relative "../support/fuzzer"

Pair = Struct.new(:a, :b)
Point = Data.define(:a)
List = Class.new(Array)
Mixin = Module.new

class Plain
  def initialize(part) = @part = part
end

class Custom < Plain
  def marshal_dump = @part
  def marshal_load(part) = @part = part
end

class Packed
  def self._load(_text) = new
  def _dump(_depth) = "a"
end

# Marshal's format: dumps of random objects, and streams that put any tag with any class. What loads is then used.
class MarshalFuzzer < Fuzzer
  CLASSES = %w[
    Pair Point List Mixin Plain Custom Packed Object BasicObject Class Module Kernel Array Hash String Regexp Range Set Time
    Rational Complex Random Integer Float Symbol NilClass Proc Method Binding MatchData Encoding Enumerator Struct Data
    RuntimeError NameError Errno::ENOENT Thread::Mutex Thread::Queue Enumerator::Lazy Process::Status Pathname ARGV A::B
  ].freeze
  FIELDS = %w[a b @part E encoding K begin end excl mesg bt cause name @hash @path offset zone nano_num nano_den year submicro].freeze

  def generate = one_in(2) ? Marshal.dump(object(3)) : "\4\b".b + item(3)

  def object(depth)
    return one_in(4) ? pick([/é/i, 1..2, Time.at(1.5r, in: "+01:00"), Complex(1, 2), Plain, Mixin, Packed.new]) : value if depth == 0

    part = object(below(depth))
    case below(12)
    when 0 then [part, object(depth - 1), part].then { it << it }
    when 1 then { part => object(depth - 1) }
    when 2 then Hash.new(part).compare_by_identity
    when 3 then Pair.new(part, 1)
    when 4 then Point.new(part)
    when 5 then List[part].extend(Mixin)
    when 6 then Set[part]
    when 7 then RuntimeError.new(part)
    when 8 then (+"é").tap { it.instance_variable_set(:@part, part) }
    else pick([Plain, Custom]).new(part)
    end
  end

  def long(number) = number.between?(0, 122) ? [number == 0 ? 0 : number + 5].pack("C") : [number < 0 ? -4 : 4, number].pack("cV")
  def text(string) = long(string.bytesize) + string.b
  def name(names) = one_in(12) ? ";#{long(below(3))}" : ":#{text(pick(names))}"
  def counted(&) = several(3, &).then { long(one_in(20) ? pick([number, -1]) : it.size) + it.join }
  def fields(depth) = counted { name(FIELDS) + item(depth) }

  def leaf
    case below(9)
    when 0 then pick(%w[0 T F])
    when 1 then "i#{long(pick([number, -number]))}"
    when 2 then "l#{pick(%w[+ -])}#{counted { @random.bytes(2) }}"
    when 3 then "f#{text(pick(["1.5", "nan", "-inf", "1e999", "", "1\0ab"]))}"
    when 4 then "\"#{text(pick(["a", "UTF-16LE", bytes(9)]))}"
    when 5 then "/#{text(pick(["a", "(", "\xFF"]))}#{below(256).chr}"
    when 6 then "@#{long(below(4))}"
    when 7 then pick(%w[c m M]) + text(pick(CLASSES))
    else name(FIELDS)
    end
  end

  def item(depth)
    return leaf if depth == 0

    inner = below(depth)
    case below(9)
    when 0 then "[#{counted { item(inner) }}"
    when 1 then "{#{counted { item(inner) + item(inner) }}"
    when 2 then "}#{counted { item(inner) + item(inner) }}#{item(inner)}"
    when 3, 4 then "I#{item(depth - 1)}#{fields(inner)}"
    when 5 then pick(%w[o S]) + name(CLASSES) + fields(inner)
    when 6 then "u#{name(one_in(2) ? %w[Time] : CLASSES)}#{text(@random.bytes(pick([0, 8, 8, 12])))}"
    else pick(%w[U U C e d]) + name(CLASSES) + item(depth - 1)
    end
  end

  def consume(data)
    loaded = Marshal.load(data, (:itself.to_proc if one_in(4)), freeze: one_in(4))
    %i[inspect hash dup to_s].each { |use| tolerating { loaded.__send__(use) } }
    Marshal.dump(loaded)
  rescue SystemStackError
    # A link can make an object its own message, path or bound. CRuby ends in the same way for most of those.
    raise unless data.b.include?("@")
  end
end

MarshalFuzzer.run
