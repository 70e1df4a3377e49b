# `OpenSSL::Cipher`, for AES alone.
module OpenSSL
  # AES in CBC, CTR and GCM modes, which web frameworks encrypt their cookies with.
  #
  # A message's state is `@chain` and `@pending` in CBC, and `@offset` in the others. GCM also keeps the plain text, and
  # computes the tag from it at the end.
  class Cipher
    class CipherError < OpenSSLError; end
    class AuthTagError < CipherError; end

    def self.ciphers = [128, 192, 256].product(%w[cbc ctr gcm]).map { |bits, mode| "aes-#{bits}-#{mode}" }

    def initialize(name)
      name = Primitive.to_str(name)
      bits, @mode = name.upcase.sub(/\AAES-?(\d+)\z/, 'AES-\1-CBC').match(/\AAES-(128|192|256)-(CBC|CTR|GCM)\z/)&.captures
      raise CipherError, "unsupported cipher algorithm (#{name}): truby has only AES in CBC, CTR and GCM modes" unless bits

      @key_length = bits.to_i / 8
      @pads = true
      reset
    end

    def initialize_copy(_other)
      @plain = @plain.dup
    end

    def name = "AES-#{@key_length * 8}-#{@mode}"
    def key_len = @key_length
    def iv_len = authenticated? ? 12 : 16
    def block_size = @mode == "CBC" ? 16 : 1
    def authenticated? = @mode == "GCM"
    def encrypt = __start(true)
    def decrypt = __start(false)
    def random_key = self.key = Random.random_bytes(key_len)
    def random_iv = self.iv = Random.random_bytes(iv_len)

    def __start(is_encrypting)
      @encrypts = is_encrypting
      @key = @tag = nil
      reset
    end

    def reset
      @chain = @iv || ("\0" * iv_len)
      @pending = @header = "".b
      @plain = "".b
      @offset = 0
      self
    end

    def __sized(bytes, size, name)
      bytes = Primitive.to_str(bytes).b
      bytes.bytesize == size ? bytes : raise(ArgumentError, "#{name} must be #{size} bytes")
    end

    def key=(key)
      @key = __sized(key, key_len, "key")
    end

    def iv=(iv)
      @iv = __sized(iv, iv_len, "iv")
      reset
    end

    def iv_len=(length)
      __authenticated
      raise CipherError, "truby has only IVs of 12 bytes for GCM" unless length == 12
    end

    def padding=(padding)
      @pads = Primitive.to_c_int(padding) != 0
    end

    def __authenticated = authenticated? || raise(CipherError, "AEAD not supported by this cipher")

    def auth_data=(data)
      __authenticated
      raise CipherError, "couldn't set additional authenticated data" if @offset > 0

      @header += Primitive.to_str(data).b
    end

    def auth_tag=(tag)
      __authenticated
      tag = Primitive.to_str(tag).b
      raise CipherError, "unable to set AEAD tag" if @encrypts || !tag.bytesize.between?(1, 16)

      @tag = tag
    end

    def auth_tag(length = 16)
      __authenticated
      raise CipherError, "retrieving the authentication tag failed" unless @encrypts && @tag && length.between?(1, 16)

      @tag.byteslice(0, length)
    end

    def __ready
      raise CipherError, "key not set" unless @key
      raise CipherError, "neither encrypt nor decrypt was called" if @encrypts.nil?
      raise CipherError, "iv not set" if authenticated? && !@iv
    end

    def update(data, buffer = nil)
      __ready
      data = Primitive.to_str(data).b
      output = @mode == "CBC" ? __chain(data) : __count(data)
      buffer ? buffer.replace(output) : output
    end

    def final
      __ready
      return __last_block if @mode == "CBC"

      __authenticate if authenticated?
      "".b
    end

    # When decrypting, the last block waits for `final` to remove its padding.
    def __chain(data, is_last = false)
      data = @pending + data
      size = [data.bytesize - (@pads && !@encrypts && !is_last ? 1 : 0), 0].max / 16 * 16
      @pending = data.byteslice(size..)
      output = Primitive.aes_cbc(@key, @chain, data.byteslice(0, size), @encrypts)
      @chain = (@encrypts ? output : data).byteslice(size - 16, 16) if size > 0
      output
    end

    def __last_block
      room = 16 - @pending.bytesize
      return __chain(room.chr * room) if @pads && @encrypts
      raise CipherError, "wrong final block length" unless room == (@pads ? 0 : 16)
      return "".b unless @pads

      block = __chain("", true)
      count = block.getbyte(-1)
      raise CipherError, "bad decrypt" unless count.between?(1, 16) && Primitive.same_secret?(block[-count..], count.chr * count)

      block.byteslice(0, 16 - count)
    end

    # GCM's text starts at the second counter block.
    def __count(data)
      output = Primitive.aes_ctr(@key, authenticated? ? "#{@chain}\0\0\0\2" : @chain, data, @offset)
      @offset += data.bytesize
      @plain << (@encrypts ? data : output) if authenticated?
      output
    end

    # An IV serves one message: a second one under the same key would give away both.
    def __authenticate
      tag = Primitive.aes_gcm_tag(@key, @iv, @header, @plain)
      @iv = nil
      return @tag = tag if @encrypts

      given = @tag
      @tag = nil
      raise AuthTagError, "AEAD authentication tag verification failed" unless given && Primitive.same_secret?(tag[0, given.size], given)
    end
  end
end
