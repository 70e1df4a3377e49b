require "digest"

# The digests, HMAC, AES, key derivation and random bytes of OpenSSL. Whatever else a program names raises.
module OpenSSL
  # The version of CRuby's library whose interface this is.
  VERSION = "4.0.2".freeze
  OPENSSL_FIPS = false

  class OpenSSLError < StandardError; end

  def self.fips_mode = false

  def self.fixed_length_secure_compare(first, second)
    first = Primitive.to_str(first)
    second = Primitive.to_str(second)
    raise ArgumentError, "inputs must be of equal length" unless first.bytesize == second.bytesize

    Primitive.same_secret?(first, second)
  end

  def self.secure_compare(first, second)
    fixed_length_secure_compare(Digest.digest("SHA256", first), Digest.digest("SHA256", second)) && first == second
  end

  class Digest < ::Digest::Base
    class DigestError < OpenSSLError; end

    def self.digest(name, data) = new(name, data).digest

    def initialize(name, data = nil)
      super()
      name = Digest === name ? name.name : Primitive.to_str(name)
      @name = name.upcase.sub(/\ASHA2?-/, "SHA").sub("RMD", "RIPEMD").tr("_/", "-")
      @hasher = Primitive.hasher(@name) or raise DigestError, "Unsupported digest algorithm (#{name})."
      update(data) unless data.nil?
    end

    def __algorithm = @name
    def name = @name.dup

    %w[MD5 RIPEMD160 SHA1 SHA224 SHA256 SHA384 SHA512].each do |name|
      named = ::Class.new(self) do
        define_method(:initialize) { |data = nil| super(name, data) }
        def self.digest(data) = new(data).digest
      end
      const_set(name, named)
    end
  end

  def Digest(name) = Digest.const_get(name)
  module_function :Digest

  class HMACError < OpenSSLError; end

  # RFC 2104. `@inner` and `@outer` have read the padded key, and are only ever copied.
  class HMAC
    def self.digest(algorithm, key, data) = new(key, algorithm).update(data).digest
    def self.hexdigest(algorithm, key, data) = new(key, algorithm).update(data).hexdigest
    def self.base64digest(algorithm, key, data) = new(key, algorithm).update(data).base64digest

    def initialize(key, algorithm)
      digest = Digest.new(algorithm)
      key = Primitive.to_str(key).b
      key = digest.digest(key) if key.bytesize > digest.block_length
      bytes = key.ljust(digest.block_length, "\0").bytes
      @inner, @outer = [0x36, 0x5c].map { |pad| digest.new << bytes.map { |byte| byte ^ pad }.pack("C*") }
      reset
    end

    def initialize_copy(_other)
      @running = @running.dup
    end

    def reset
      @running = @inner.dup
      self
    end

    def update(data)
      @running << data
      self
    end
    alias << update

    def digest = (@outer.dup << @running.digest).digest
    def hexdigest = ::Digest.hexencode(digest)
    alias to_s hexdigest
    alias inspect hexdigest
    def base64digest = [digest].pack("m0")
    def ==(other) = HMAC === other && OpenSSL.secure_compare(digest, other.digest)
  end

  module KDF
    class KDFError < OpenSSLError; end

    # RFC 8018.
    def self.pbkdf2_hmac(password, salt:, iterations:, length:, hash:)
      hmac = HMAC.new(password, hash)
      salt = Primitive.to_str(salt).b
      iterations = Primitive.to_long(iterations)
      length = Primitive.to_c_int(length)
      raise ArgumentError, "negative string size (or size too big)" if length < 0
      raise KDFError, "PKCS5_PBKDF2_HMAC: invalid iteration count" if iterations < 1

      blocks = (1..length.ceildiv(hmac.digest.bytesize)).map do |number|
        link = salt + [number].pack("N")
        sum = iterations.times.inject(0) { |all, _| all ^ (link = hmac.reset.update(link).digest).unpack1("H*").hex }
        sum.to_s(16).rjust(link.bytesize * 2, "0")
      end
      [blocks.join].pack("H*").byteslice(0, length)
    end

    # RFC 5869.
    def self.hkdf(secret, salt:, info:, length:, hash:)
      hmac = HMAC.new(HMAC.digest(hash, salt, secret), hash)
      length = Primitive.to_long(length)
      raise ArgumentError, "length must be non-negative" if length < 0

      count = length.ceildiv(hmac.digest.bytesize)
      raise KDFError, "EVP_PKEY_derive: invalid key length" unless count.between?(1, 255)

      link = ""
      (1..count).map { |number| link = (hmac.reset << link << info << number.chr).digest }.join.b.byteslice(0, length)
    end
  end

  # The older spelling of `KDF.pbkdf2_hmac`, which ActiveSupport uses.
  module PKCS5
    module_function

    def pbkdf2_hmac(password, salt, iterations, length, hash) = KDF.pbkdf2_hmac(password, salt:, iterations:, length:, hash:)
    def pbkdf2_hmac_sha1(password, salt, iterations, length) = pbkdf2_hmac(password, salt, iterations, length, "sha1")
  end

  module Random
    class RandomError < OpenSSLError; end

    def random_bytes(count) = ::Random.urandom(count)
    alias pseudo_bytes random_bytes
    module_function :random_bytes, :pseudo_bytes
  end
end

require "openssl/aes"
require "openssl/missing"
