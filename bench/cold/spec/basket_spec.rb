class Basket
  Line = Struct.new(:name, :price, :units)

  attr_reader :lines

  def initialize(till)
    @till = till
    @lines = []
  end

  def add(name, price, units: 1)
    raise ArgumentError, "the price of #{name} is negative" if price.negative?

    @lines << Line.new(name, price, units)
  end

  def empty? = @lines.empty?
  def total = @lines.sum { |line| line.price * line.units }
  def pay = @till.charge(total, currency: "EUR")
  def to_s = @lines.map { |line| "#{line.units} x #{line.name}" }.join(", ")
end

RSpec.describe Basket do
  subject(:basket) { described_class.new(till) }

  let(:till) { double("till", charge: true) }

  shared_examples "a basket that costs" do |total|
    it("has that total") { expect(basket.total).to eq(total) }

    it "charges the till" do
      expect(till).to receive(:charge).with(total, hash_including(currency: "EUR")).and_return(:paid)
      expect(basket.pay).to be(:paid)
    end
  end

  context "when new" do
    it_behaves_like "a basket that costs", 0

    it { is_expected.to be_empty }
    it { is_expected.to respond_to(:add).with(2).arguments }
    it("refuses a negative price") { expect { basket.add("tea", -1) }.to raise_error(ArgumentError, /negative/) }
  end

  context "with two lines" do
    before do
      basket.add("tea", 3, units: 2)
      basket.add("scone", 4)
    end

    it_behaves_like "a basket that costs", 10

    it { is_expected.not_to be_empty }
    it("lists them") { expect(basket.lines.map(&:name)).to contain_exactly("scone", "tea") }
    it("keeps their units") { expect(basket.lines).to all(have_attributes(units: a_value > 0)) }
    it("prints them") { expect(basket.to_s).to start_with("2 x tea").and match(/scone\z/) }
    it("grows") { expect { basket.add("jam", 1.5) }.to change(basket, :total).by(1.5) }

    it "charges once" do
      basket.pay
      expect(till).to have_received(:charge).once
    end
  end
end
