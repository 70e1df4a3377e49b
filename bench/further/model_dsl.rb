# Models with declared attributes, validations, callbacks and states, queried and rendered through small DSLs.
module Attributes
  def self.included(base) = base.extend(ClassMethods)

  module ClassMethods
    def attributes = @attributes ||= superclass.respond_to?(:attributes) ? superclass.attributes.dup : {}
    def checks = @checks ||= []
    def validate(name, message, &test) = checks << [name, message, test]

    def attribute(name, cast, default: nil)
      attributes[name] = default
      define_method(name) { instance_variable_get("@#{name}") }
      define_method(:"#{name}?") { !!public_send(name) }
      define_method("#{name}=") do |value|
        value = value&.public_send(cast)
        changes[name] = [send(name), value] unless send(name) == value
        instance_variable_set(:"@#{name}", value)
      end
    end

    def event(name, from:, to:, &after)
      define_method("#{name}!") do
        throw :halt, :"cannot_#{name}" unless Array(from).include?(state)
        self.state = to
        instance_eval(&after) if after
      end
    end
  end

  def initialize(**values)
    self.class.attributes.merge(values).each { |name, value| send("#{name}=", value) }
    changes.clear
  end

  def changes = @changes ||= {}
  def to_h = self.class.attributes.keys.to_h { |name| [name, public_send(name)] }
  def errors = self.class.checks.filter_map { |name, text, test| "#{name} #{text}" unless instance_exec(send(name), &test) }
end

class Record
  include Attributes
  @@count = 0

  attribute :id, :to_i

  def initialize(**values) = super(id: @@count += 1, **values)
end

class Order < Record
  attribute :customer, :to_s
  attribute :total, :to_f, default: 0
  attribute :items, :to_i, default: 1
  attribute :state, :to_sym, default: "open"
  validate(:customer, "is blank") { |name| name && !name.strip.empty? }
  validate(:total, "is too low") { |total| total >= items }
  event(:pay, from: :open, to: :paid) { self.total = (total * 1.2).round(2) }
  event :ship, from: :paid, to: :shipped
  event(:cancel, from: %i[open paid], to: :cancelled) { self.items = 0 }
end

class Query
  def initialize(records) = @records = records
  def to_a = @records
  def respond_to_missing?(name, _all) = name.start_with?("with_") || @records.respond_to?(name)

  def method_missing(name, *arguments, &block)
    return @records.public_send(name, *arguments, &block) unless name.start_with?("with_")

    fields = name.to_s.delete_prefix("with_").split("_and_")
    Query.new(@records.select { |record| fields.zip(arguments).all? { |field, wanted| wanted === record.send(field) } })
  end
end

class Markup < BasicObject
  def initialize(out) = @out = out

  def method_missing(tag, text = nil, **options, &block)
    @out << "<#{tag}#{options.map { |key, value| %( #{key}="#{value}") }.join}>#{text}"
    instance_eval(&block) if block
    @out << "</#{tag}>"
  end
end

random = Random.new(9)
outcomes = Hash.new(0)
10.times do
  orders = Array.new(6000) do
    Order.new(customer: [" ", "Ito", "Okafor", "Silva", nil].sample(random:), total: random.rand(900).to_s, items: random.rand(1..20))
  end
  orders.each do |order|
    order.errors.each { |error| outcomes[error] += 1 }
    outcomes[catch(:halt) { %w[pay ship cancel].sample(2, random:).each { order.send("#{_1}!") } && :done }] += 1
  end
  query = Query.new(orders).with_state_and_total(:open, 100..).with_items(2..)
  page = +""
  Markup.new(page).table(class: "orders") do
    query.each { |order| tr(id: order.id) { order.to_h.each { |name, value| td value, title: name } } }
  end
  puts "#{query.size} rows, #{page.size} bytes, #{orders.sum { _1.changes.size }} changes, #{orders.count(&:customer?)} named"
end
p outcomes
