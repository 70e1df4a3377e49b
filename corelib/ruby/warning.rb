# Where warnings go, and which of their categories are on.
module Warning
  @categories = { deprecated: false, experimental: true, performance: false, strict_unused_block: false }

  def warn(message, category: nil)
    Primitive.check_type(message, String)
    unless message.encoding.ascii_compatible?
      raise Encoding::CompatibilityError, "ASCII incompatible encoding: #{message.encoding}"
    end

    $stderr.write(message) if Primitive.same?(category, nil) || Warning.__enabled?(category)
    nil
  end

  extend self

  class << self
    def __enabled?(category)
      Primitive.check_type(category, Symbol)
      raise ArgumentError, "unknown category: #{category}" unless @categories.key?(category)

      @categories[category]
    end

    def [](category) = __enabled?(category)

    def []=(category, enabled)
      __enabled?(category)
      @categories[category] = enabled ? true : false
    end

    def categories = @categories.keys
  end
end
