# Hash#[] calls a redefined default.
class Hash; def default(k = nil) = :d; end
p({ a: 1 }[:b])
