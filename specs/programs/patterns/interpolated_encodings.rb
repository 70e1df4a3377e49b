# An interpolated part's escapes mean what they do in its own encoding.
def show
  regexp = yield
  encoding = regexp.fixed_encoding? ? regexp.encoding : Encoding::UTF_8
  p [regexp.source.b, regexp.encoding, regexp.match?("é".dup.force_encoding(encoding))]
rescue RegexpError => e
  puts e.message
end

bin = /[\xC2-\xDF][\x80-\xBF]/n
euc = /\xC3\xA9/e
show { /#{bin}+/ }
show { /#{bin}#{1 + 1}|#{/a/}/ }
show { /#{euc}/ }
show { /#{euc.source}x/ }
show { /#{bin}/u }
show { /#{euc}/n }
show { /#{euc}#{bin}/ }
show { /é#{bin}/ }
show { /#{bin}#{+"\\u00e9"}/ }
show { /#{"a".b}#{+"\\xC3\\xA9"}/ }
show { /#{"a".b}/ }
show { /#{"\\xC3".b}#{"\\xA9".b}/ }
show { /#{"\\p{Alpha}".encode("EUC-JP")}/ }
show { /#{"\xC3".b}/ }
show { /#{"\\\\x80".b}/ }
show { /#{"\\303\\251".b}/ }
show { /#{"\\x80".encode("US-ASCII")}/ }
