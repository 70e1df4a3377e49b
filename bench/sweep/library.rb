require "sweep"
require "bigdecimal"
require "bigdecimal/util"
require "date"
require "digest"
require "pathname"
require "stringio"
require "time"
require "zlib"

Sweep.cases "Date", {
  "new" => "Date.new(1990 + (i & 31), 1 + (i % 12), 1 + (i % 28))",
  "valid_date?" => "Date.valid_date?(1990 + (i & 31), 1 + (i % 12), i & 31)",
  "+" => "DAYS[i] + i",
  "-" => "(DAYS[i] - DAYS[7]).to_i",
  ">>" => "DAYS[i] >> (i & 15)",
  "<=>" => "DAYS[i] < DAYS[500]",
  "fields" => "DAYS[i].year + DAYS[i].month + DAYS[i].day + DAYS[i].wday + DAYS[i].yday",
  "cweek" => "DAYS[i].cweek",
  "as key" => "BY_DAY[DAYS[i]]",
  "range" => "(DAYS[i]..DAYS[i] + 30).count(&:sunday?)",
  "step" => "DAYS[i].step(DAYS[i] + 70, 7).map(&:day)",
  "to_s" => "DAYS[i].to_s",
  "strftime" => 'DAYS[i].strftime("%a, %d %b %Y")',
  "to_time" => "DAYS[i].to_time",
  "from Time" => "Time.at(i * 100_000).to_date",
  "parse" => "Date.parse(ISO[i])",
  "parse words" => "Date.parse(WORDS[i])",
  "iso8601" => "Date.iso8601(ISO[i])",
  "strptime" => 'Date.strptime(ISO[i], "%Y-%m-%d")',
  "DateTime.new" => "DateTime.new(2020, 1 + (i % 12), 1 + (i % 28), i % 24, i % 60, 30)",
  "DateTime +" => "MOMENTS[i] + Rational(i, 24)",
  "DateTime iso8601" => "MOMENTS[i].iso8601",
  "DateTime.parse" => "DateTime.parse(STAMPS[i])",
  "DateTime.iso8601" => "DateTime.iso8601(STAMPS[i])",
  "Time.parse" => "Time.parse(STAMPS[i])",
  "Time.strptime" => 'Time.strptime(STAMPS[i], "%Y-%m-%dT%H:%M:%S%z")'
}, <<~RUBY
  DAYS = Array.new(1024) { |k| Date.new(2000, 1, 1) + (k * 11) }
  BY_DAY = DAYS.each_with_index.to_h
  ISO = DAYS.map(&:to_s)
  WORDS = DAYS.map { |day| day.strftime("%B %-d, %Y") }
  MOMENTS = Array.new(1024) { |k| DateTime.new(2000, 1, 1, k % 24, k % 60, k % 59, "+02:00") + k }
  STAMPS = MOMENTS.map(&:to_s)
RUBY

Sweep.cases "BigDecimal", {
  "from String" => "BigDecimal(TEXTS[i])",
  "from Integer" => "BigDecimal(i * 50)",
  "from Float" => "x.to_d",
  "+" => "PRICES[i] + PRICES[1023 - i]",
  "*" => "PRICES[i] * PRICES[1023 - i]",
  "* Integer" => "PRICES[i] * i",
  "/" => "PRICES[i] / PRICES[1023 - i]",
  "div" => "PRICES[i].div(7, 10)",
  "divmod" => "PRICES[i].divmod(3)",
  "**" => "PRICES[i]**5",
  "sqrt" => "PRICES[i].sqrt(20)",
  "<=>" => "PRICES[i] < PRICES[500]",
  "round" => "(PRICES[i] * PRICES[3]).round(2, :half_even)",
  "round long" => "THIRDS[i].round(2)",
  "* long" => "THIRDS[i] * THIRDS[1023 - i]",
  "sum" => "PRICES[i & 511, 20].sum",
  "to_s" => "PRICES[i].to_s",
  "to_s plain" => 'PRICES[i].to_s("F")',
  "to_i" => "PRICES[i].to_i",
  "to_f" => "PRICES[i].to_f",
  "to_r" => "PRICES[i].to_r",
  "as key" => "BY_PRICE[PRICES[i]]"
}, <<~'RUBY'
  TEXTS = Array.new(1024) { |k| "#{(k * 7919 % 10_007) + 1}.#{k % 100}" }
  PRICES = TEXTS.map { |digits| BigDecimal(digits) }
  THIRDS = PRICES.map { |price| price / 3 }
  BY_PRICE = PRICES.each_with_index.to_h
RUBY

Sweep.cases "StringIO", {
  "new" => "StringIO.new(word).size",
  "<<" => "io = StringIO.new; words.each { |item| io << item }; io.string",
  "write" => 'io = StringIO.new; words.each { |item| io.write(item, ",") }; io.string',
  "puts" => "io = StringIO.new; words.each { |item| io.puts(item) }; io.string",
  "print" => "io = StringIO.new; ints.each { |item| io.print(item) }; io.string",
  "putc" => "io = StringIO.new; ints.each { |item| io.putc(item) }; io.size",
  "read" => "StringIO.new(text).read",
  "read pieces" => "io = StringIO.new(text); count = 0; count += 1 while io.read(4); count",
  "gets" => "io = StringIO.new(text); count = 0; count += 1 while io.gets; count",
  "each_line" => "count = 0; StringIO.new(text).each_line(chomp: true) { |line| count += line.size }; count",
  "getc" => "io = StringIO.new(unicode); count = 0; count += 1 while io.getc; count",
  "getbyte" => "io = StringIO.new(text); sum = 0; sum += io.getbyte until io.eof?; sum",
  "seek" => "io = StringIO.new(text); io.seek(i & 7); io.read(3)"
}

Sweep.cases "Digest", {
  "MD5" => "Digest::MD5.hexdigest(text)",
  "SHA1" => "Digest::SHA1.hexdigest(text)",
  "SHA256" => "Digest::SHA256.hexdigest(text)",
  "SHA512" => "Digest::SHA512.digest(text)",
  "base64digest" => "Digest::SHA256.base64digest(word)",
  "update" => "digest = Digest::SHA256.new; words.each { |item| digest << item }; digest.hexdigest"
}

Sweep.cases "Zlib", {
  "crc32" => "Zlib.crc32(text, i)",
  "adler32" => "Zlib.adler32(text, i)",
  "deflate" => "Zlib.deflate(text)",
  "inflate" => "Zlib.inflate(DEFLATED)",
  "Deflate#<<" => "stream = Zlib::Deflate.new; words.each { |item| stream << item }; stream.finish.tap { stream.close }",
  "gzip" => "Zlib.gzip(text).bytesize",
  "gunzip" => "Zlib.gunzip(ZIPPED)",
  "GzipWriter#puts" => "file = Zlib::GzipWriter.new(StringIO.new); words.each { |item| file.puts(item) }; file.finish.size",
  "GzipReader#each_line" => "Zlib::GzipReader.wrap(StringIO.new(ZIPPED)) { |file| file.each_line.count }",
  "GzipReader#read" => "Zlib::GzipReader.wrap(StringIO.new(ZIPPED)) { |file| Array.new(500) { file.read(16) }.last }"
}, <<~'RUBY'
  LOG = Array.new(1000) { |k| "line #{k * 7919} of the log\n" }.join
  DEFLATED = Zlib.deflate(LOG)
  ZIPPED = Zlib.gzip(LOG)
RUBY

Sweep.cases "Pathname", {
  "new" => "Pathname.new(word)",
  "+" => "ROOT + word",
  "join" => 'ROOT.join("..", word, "index.html")',
  "cleanpath" => 'Pathname.new("/srv/./app/../#{word}").cleanpath',
  "relative_path_from" => 'Pathname.new("/srv/#{word}/lib").relative_path_from(ROOT)'
}, 'ROOT = Pathname.new("/srv/app/current")'
