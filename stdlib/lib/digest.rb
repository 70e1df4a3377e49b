# Message digests: the interface that they share, and the built-in functions.
module Digest
  # The version of CRuby's library whose interface this is.
  VERSION = "3.2.1".freeze

  # Other functions come from gems, each in a file of its name.
  def self.const_missing(name)
    library = "digest/#{name.downcase}"
    begin
      require library
    rescue LoadError
      raise LoadError, "library not found for class Digest::#{name} -- #{library}"
    end
    const_defined?(name, false) ? const_get(name, false) : super
  end

  def hexencode(string) = Primitive.to_str(string).unpack1("H*")
  module_function :hexencode

  # Everything that follows from `update`, `finish`, `reset` and `block_length`.
  module Instance
    def __lacks(name) = raise("#{self.class} does not implement #{name}()")
    def update(_data) = __lacks(:update)
    alias << update
    def reset = __lacks(:reset)
    def block_length = __lacks(:block_length)
    private def finish = __lacks(:finish)

    def digest_length = digest.bytesize
    def length = digest_length
    alias size length
    def new = dup.reset

    def digest(data = (absent = true))
      return dup.__send__(:finish) if absent

      reset
      update(data)
      digest!
    end

    def digest! = finish.tap { reset }
    def hexdigest(*data) = Digest.hexencode(digest(*data))
    def hexdigest! = Digest.hexencode(digest!)
    def base64digest(data = nil) = [data ? digest(data) : digest].pack("m0")
    def base64digest! = [digest!].pack("m0")
    def to_s = hexdigest
    def inspect = "#<#{self.class}: #{hexdigest}>"
    def ==(other) = Instance === other ? digest == other.digest : hexdigest == String.try_convert(other)

    def file(path)
      File.open(path, "rb") do |file|
        buffer = +""
        update(buffer) while file.read(65_536, buffer)
      end
      self
    end
  end

  class Class
    include Instance

    def self.digest(data = raise(ArgumentError, "no data given"), *) = new(*).digest(Primitive.to_str(data))
    def self.hexdigest(*) = Digest.hexencode(digest(*))
    def self.base64digest(*) = [digest(*)].pack("m0")
    def self.file(path, *) = new(*).file(path)
  end

  # A function that is built in. A subclass names it with `__algorithm`.
  class Base < Class
    def __algorithm = raise(NotImplementedError, "Digest::Base is an abstract class")

    def initialize
      super
      __algorithm
    end

    def __hasher = @hasher ||= Primitive.hasher(__algorithm)

    def initialize_copy(other)
      @hasher = Primitive.hasher_copy(other.__hasher)
    end

    def reset
      @hasher = nil
      self
    end

    def update(data)
      Primitive.hasher_update(__hasher, data)
      self
    end
    alias << update

    def block_length = __algorithm.start_with?("SHA384", "SHA512") ? 128 : 64
    private def finish = Primitive.hasher_digest(__hasher)
  end

  class MD5 < Base
    def __algorithm = "MD5"
  end

  class RMD160 < Base
    def __algorithm = "RIPEMD160"
  end

  class SHA1 < Base
    def __algorithm = "SHA1"
  end

  class SHA256 < Base
    def __algorithm = "SHA256"
  end

  class SHA384 < Base
    def __algorithm = "SHA384"
  end

  class SHA512 < Base
    def __algorithm = "SHA512"
  end

  class SHA2 < Base
    def initialize(bits = 256)
      raise ArgumentError, "unsupported bit length: #{bits.inspect}" unless [256, 384, 512].include?(bits)

      @bits = bits
      super()
    end

    def __algorithm = "SHA#{@bits}"
    def inspect = "#<#{self.class}:#{@bits} #{hexdigest}>"
  end
end

module Kernel
  private def Digest(name) = Digest.const_get(name, false)
end
