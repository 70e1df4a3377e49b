# A regexp that backtracks without end finishes, or is stopped by a timeout, by Ctrl-C and by another thread.
require_relative "../support/limits"

SUBJECT = "#{"a" * 60}!".freeze

[/^(a*)*$/, /^(a|aa)+$/, /^(a|a)*b/, /^(\w+\s?)+$/, /^(?:(?=a)a|a)+$/].each do |regexp|
  gives("#{regexp.inspect} fails", nil) { regexp.match(SUBJECT) }
end

SEARCHES = {
  "match?" => ->(regexp) { regexp.match?(SUBJECT) },
  "case" => ->(regexp) { regexp === SUBJECT },
  "gsub" => ->(regexp) { SUBJECT.gsub(regexp, "") },
  "scan" => ->(regexp) { SUBJECT.scan(regexp) },
  "split" => ->(regexp) { SUBJECT.split(regexp) },
  "rindex" => ->(regexp) { SUBJECT.rindex(regexp) },
  "start_with?" => ->(regexp) { SUBJECT.start_with?(regexp) },
  "StringScanner" => ->(regexp) { require("strscan") && StringScanner.new(SUBJECT).scan_until(regexp) }
}.freeze

# A back reference rules the automaton out.
ENDLESS = /^(a|aa)+\1$/

SEARCHES.each do |name, search|
  raises("#{name} under Regexp.timeout", Regexp::TimeoutError) { (Regexp.timeout = 0.01) && search.call(ENDLESS) }
  raises("#{name} under its own timeout", Regexp::TimeoutError) { search.call(Regexp.new(ENDLESS.source, timeout: 0.01)) }
end

raises("Ctrl-C", Interrupt) do
  trap(:INT, "DEFAULT")
  searcher = Process.pid
  fork { sleep(0.1) && Process.kill(:INT, searcher) && exit! }
  ENDLESS.match?(SUBJECT)
end

raises("Thread#raise", IOError) do
  Thread.new { sleep(0.05) && Thread.main.raise(IOError) }
  ENDLESS.match?(SUBJECT)
end

gives("a long subject", true) { /\A(?:(a)|b)*\1\z/.match?("a" * 1_000_000) }
