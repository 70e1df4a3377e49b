# TLS, public keys and certificates, which truby does not have. Naming a part of them raises an error that says so.
# Their errors exist, because programs rescue them around other work too.
module OpenSSL
  module Primitive::MissingOpenSSL
    def const_missing(constant)
      return super if equal?(OpenSSL) && !%i[BN Buffering Config Marshal].include?(constant)

      raise NotImplementedError, "#{name}::#{constant} is missing: truby does not have TLS, public keys or certificates"
    end
  end
  extend Primitive::MissingOpenSSL

  class BNError < OpenSSLError; end
  class ConfigError < OpenSSLError; end

  {
    ASN1: %i[ASN1Error], Netscape: %i[SPKIError], OCSP: %i[OCSPError], PKey: %i[PKeyError], SSL: %i[SSLError],
    Timestamp: %i[TimestampError],
    X509: %i[AttributeError CertificateError CRLError ExtensionError NameError RequestError RevokedError StoreError]
  }.each do |name, errors|
    holder = const_set(name, Module.new).extend(Primitive::MissingOpenSSL)
    errors.each { |error| holder.const_set(error, Class.new(OpenSSLError)) }
  end

  # These are classes that hold an error, so it is calling them that raises.
  { PKCS7: %i[new read_smime write_smime sign encrypt], PKCS12: %i[new create] }.each do |name, makers|
    holder = const_set(name, Class.new).extend(Primitive::MissingOpenSSL)
    holder.const_set("#{name}Error", Class.new(OpenSSLError))
    makers.each { |maker| holder.define_singleton_method(maker) { |*| const_missing(maker) } }
  end

  module PKey
    DHError = DSAError = ECError = RSAError = PKeyError

    %i[read generate_key generate_parameters new_raw_private_key new_raw_public_key].each do |maker|
      define_singleton_method(maker) { |*| const_missing(maker) }
    end
  end

  module SSL
    class SSLErrorWaitReadable < SSLError; include IO::WaitReadable; end
    class SSLErrorWaitWritable < SSLError; include IO::WaitWritable; end

    VERIFY_NONE = 0
    VERIFY_PEER = 1
  end
end
