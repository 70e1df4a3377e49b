# CRuby's file of this name would define half of each TLS class.
require "openssl"
