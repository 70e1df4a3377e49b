# What can go wrong in converting between encodings.
class Encoding
  class ConverterNotFoundError < EncodingError
  end

  class UndefinedConversionError < EncodingError
    def source_encoding = @source

    def destination_encoding = @destination

    def source_encoding_name = @source&.name

    def destination_encoding_name = @destination&.name

    def error_char = @char

    def __describe(source, destination, char)
      @source = source
      @destination = destination
      @char = char
      self
    end
  end

  class InvalidByteSequenceError < EncodingError
    def source_encoding = @source

    def destination_encoding = @destination

    def source_encoding_name = @source&.name

    def destination_encoding_name = @destination&.name

    def error_bytes = @bytes

    def readagain_bytes = @readagain

    def incomplete_input? = @incomplete

    def __describe(source, destination, bytes, readagain, incomplete)
      @source = source
      @destination = destination
      @bytes = bytes
      @readagain = readagain.empty? ? nil : readagain
      @incomplete = incomplete
      self
    end
  end
end
