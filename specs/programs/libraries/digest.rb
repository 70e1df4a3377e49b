require "digest"
require "digest/bubblebabble"
require "openssl"

[Digest::MD5, Digest::RMD160, Digest::SHA1, Digest::SHA256, Digest::SHA384, Digest::SHA512].each do |kind|
  digest = kind.new << "a"
  copy = digest.dup << "b"
  p digest, copy.base64digest, copy == kind.hexdigest("ab"), digest.block_length
end
puts Digest::MD5.bubblebabble("abc"), Digest::SHA2.new(384).hexdigest("abc")
puts OpenSSL::Digest::SHA224.hexdigest("abc"), OpenSSL::Digest.hexdigest("sha512-256", "abc") # rubocop:disable Lint/DeprecatedOpenSSLConstant
puts OpenSSL::HMAC.hexdigest("SHA256", "key", "text"), OpenSSL::HMAC.hexdigest(OpenSSL::Digest.new("MD5"), "é" * 99, "")
puts OpenSSL::KDF.pbkdf2_hmac("word", salt: "salt", iterations: 5, length: 30, hash: "sha1").unpack1("H*")
p OpenSSL.secure_compare("a", "a"), OpenSSL.secure_compare("a", "ab"), OpenSSL::Random.random_bytes(5).size
