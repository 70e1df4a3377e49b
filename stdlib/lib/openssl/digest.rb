require "openssl"
