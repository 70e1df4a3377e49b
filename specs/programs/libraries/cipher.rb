require "openssl"

def cipher(name, direction)
  OpenSSL::Cipher.new(name).public_send(direction).tap do |cipher|
    cipher.key = Random.new(1).bytes(cipher.key_len)
    cipher.iv = Random.new(2).bytes(cipher.iv_len)
    cipher.auth_data = "header" if cipher.authenticated?
  end
end

def pieces(cipher, text, size) = text.b.scan(/.{1,#{size}}/mn).map { |piece| cipher.update(piece) } << cipher.final
require_relative "support/failure"

[128, 192, 256].product(%w[cbc ctr gcm], ["", "sixteen bytes ok", "é" * 21]) do |bits, mode, text|
  writer = cipher("aes-#{bits}-#{mode}", :encrypt)
  secret = pieces(writer, text, 7)
  reader = cipher("aes-#{bits}-#{mode}", :decrypt)
  reader.auth_tag = writer.auth_tag if writer.authenticated?
  plain = pieces(reader, secret.join, 16)
  p [writer.name, secret.join.unpack1("H*"), secret.map(&:size), plain.map(&:size), plain.join.b == text.b]
  p writer.auth_tag.unpack1("H*") if writer.authenticated?
end

writer = cipher("aes-256-gcm", :encrypt)
secret = writer.update("text") + writer.final
p failure { writer.update("again") }
[[secret, nil], [secret, writer.auth_tag.reverse], [secret.reverse, writer.auth_tag], [secret, writer.auth_tag(12)]].each do |text, tag|
  reader = cipher("aes-256-gcm", :decrypt)
  reader.auth_tag = tag if tag
  p failure { reader.update(text) + reader.final }
end

p ["x" * 16, "x" * 17, ""].map { |text| failure { pieces(cipher("AES256", :decrypt), text, 16) } }
unpadded = cipher("aes-128-cbc", :encrypt).tap { |it| it.padding = 0 }
p pieces(unpadded, "x" * 16, 16), failure { pieces(unpadded, "x", 16) }
wrapping = cipher("aes-128-ctr", :encrypt).tap { |it| it.iv = "\xFF" * 16 }
p wrapping.update("x" * 40), wrapping.dup.update("y") == wrapping.update("y")
p failure { unpadded.key = "short" }, failure { OpenSSL::Cipher.new("none") }, failure { OpenSSL::Cipher.new("aes128").encrypt.update("x") }
