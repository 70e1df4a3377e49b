require "openssl"

[1, 32, 70].each { |length| p OpenSSL::KDF.hkdf("secret", salt: "salt", info: "é", length:, hash: "SHA256").unpack1("H*") }
p OpenSSL::PKCS5.pbkdf2_hmac_sha1("secret", "salt", 3, 24).unpack1("H*")
p OpenSSL::PKCS5.pbkdf2_hmac("secret", "salt", 2, 8, OpenSSL::Digest.new("SHA512")).unpack1("H*")
