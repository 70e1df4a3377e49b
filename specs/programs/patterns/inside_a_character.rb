# A search that starts inside a character gives the same answer however often its pattern has been used.
require "strscan"

[/./, /[^a]/, /a/, //].each do |pattern|
  2.times do
    p(%i[check_until check].map { |search| StringScanner.new("éa").tap { |scanner| scanner.pos = 1 }.send(search, pattern) })
    1000.times { pattern.match?("é") }
  end
end
