# Encodings and their process-wide defaults.
class Encoding
  class CompatibilityError < EncodingError
  end

  __define_constants

  class << self
    undef_method :new

    def allocate = Primitive.no_allocator(self)

    def find(name)
      return name if Encoding === name

      name = Primitive.to_str(name)
      name.casecmp("internal") == 0 ? default_internal : Primitive.to_encoding(name)
    end

    def name_list = list.flat_map(&:names) | ["internal".encode(US_ASCII).freeze]

    def aliases
      list.each_with_object({}) do |encoding, aliases|
        name, *others = encoding.names
        others.each { |other| aliases[other] = name }
      end
    end

    def default_external=(encoding)
      Primitive.warn_verbose("setting Encoding.default_external")
      raise ArgumentError, "default external can not be nil" if encoding.nil?

      __set_external(encoding)
    end

    def default_internal=(encoding)
      Primitive.warn_verbose("setting Encoding.default_internal")
      __set_internal(encoding)
    end

    def _load(name) = name
  end

  def _dump(*) = name

  undef_method :clone
end
