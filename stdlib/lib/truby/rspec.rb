# RSpec quotes code in its reports by way of Ripper, which truby does not have. It gets Prism's view of the file instead.
module Primitive::RSpecSource
  def ast = @ast ||= RSpec::Support::Source::Node.new(__outline.tree)
  def tokens = @tokens ||= RSpec::Support::Source::Token.tokens_from_ripper_tokens(__outline.tokens)

  def __outline
    Primitive.require_feature("truby/rspec/outline")
    @outline ||= Primitive::RSpecOutline.new(source.to_s)
  end
end

RSpec::Support::Source.prepend(Primitive::RSpecSource)
