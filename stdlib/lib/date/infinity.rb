# `Date::Infinity`, a number beyond every day.
class Date
  # What old programs and their marshalled dates use for a calendar reform that never comes. `@d` is its sign.
  class Infinity < Numeric
    attr_reader :d
    protected :d

    def initialize(sign = 1)
      super()
      instance_variable_set(:@d, sign <=> 0)
    end

    def zero? = false
    def finite? = false
    def infinite? = d.nonzero?
    def nan? = d == 0
    def abs = self.class.new
    def +@ = self.class.new(d)
    def -@ = self.class.new(-d)
    def to_f = d == 0 ? 0 : d * Float::INFINITY

    def <=>(other)
      return d <=> other.d if Infinity === other
      return Float === other && other.infinite? ? d <=> other.infinite? : d if Numeric === other

      other.coerce(self).inject(:<=>) if other.respond_to?(:coerce)
    end

    def coerce(other) = Numeric === other ? [-d, d] : super
  end
end
