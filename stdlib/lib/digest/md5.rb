# Programs require this part of CRuby's library by name. Here it is not separate from `digest`.
require "digest"
