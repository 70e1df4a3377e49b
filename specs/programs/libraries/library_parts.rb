# The names of CRuby's own parts of a built-in library.
%w[json json/ext/parser json/ext/generator date_core enc/encdb enc/trans/transdb openssl openssl/cipher].each { require _1 }
p JSON::Ext::Parser.parse("[1]", {}), Date.new(2020, 1, 2).yday
p require("enc/trans/korean"), require("enc/trans/korean.so"), require("enc/koi8_u.so"), require("enc/koi8_u")
begin
  require "enc/unheard_of"
rescue LoadError => e
  p e.path
end

%w[bn buffering digest hmac marshal pkcs5 pkey ssl version x509].each { require "openssl/#{_1}" }
p OpenSSL::Digest.const_get(:SHA256).hexdigest("a")
begin
  begin
    raise IOError, "passing through"
  rescue OpenSSL::X509::StoreError, OpenSSL::X509::CertificateError, OpenSSL::SSL::SSLError, OpenSSL::PKey::RSAError,
         OpenSSL::ASN1::ASN1Error, OpenSSL::PKCS12::PKCS12Error, OpenSSL::BNError
    p :wrong
  end
rescue IOError => e
  p e
end
p OpenSSL::X509::NameError.superclass, OpenSSL::PKey::RSAError
