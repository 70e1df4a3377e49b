# frozen_string_literal: true

# The arguments of `Marshal.dump` and `Marshal.load`. Primitives write and read the format.
module Marshal
  MAJOR_VERSION = 4
  MINOR_VERSION = 8

  def dump(object, io = (no_io = true), limit = (no_limit = true; nil))
    return Primitive.marshal_dump(object, -1) if no_io
    return Primitive.marshal_dump(object, io) if no_limit && Integer === io
    raise TypeError, "instance of IO needed" unless Primitive.responds?(io, :write)

    io.binmode if Primitive.responds?(io, :binmode)
    io.write(Primitive.marshal_dump(object, limit || -1))
    io
  end
  module_function :dump

  class << self
    def load(source, proc = nil, freeze: false)
      bytes = Primitive.try_convert(source, String, :to_str)
      unless bytes
        unless Primitive.responds?(source, :getbyte) && Primitive.responds?(source, :read)
          raise TypeError, "instance of IO needed"
        end

        source.binmode if Primitive.responds?(source, :binmode)
      end
      Primitive.marshal_load(bytes || source, proc, freeze)
    end
    alias restore load
  end
end
