RSpec.describe Array do
  it { is_expected.to be_nil }

  it "quotes brackets" do
    expect(
      { a: 1, b: [1, ")"] } # (
    ).to eq(
      a: 2
    )
  end

  it "quotes a chain" do
    expect(subject.size)
      .to eq(1)
  end

  it "quotes a heredoc" do
    expect("a\né\n").to eq(<<~TEXT)
      a
      #{1 + 1} end
    TEXT
  end

  it "quotes a block" do
    expect do
      subject << (1..2).end
    end.not_to change { subject.map { |item| "#{item}}" } }
  end

  it("describes a condition") { expect(3).to satisfy { |number| number.even? || number > 5 } }

  it "shows a cause" do
    Integer("z")
  rescue ArgumentError
    raise IOError, "two\nlines"
  end

  it "gathers failures", :aggregate_failures do
    expect([1,
            2]).to be_empty
    Absent.new
  end

  it "checks a mock" do
    expect(subject).to receive(:push)
      .with(1, hash_including(a: 2))
    subject.push(2, { a: 3 })
  end
end
