# Loads RSpec and runs the small suite in `spec/`.

# An installed gem needs RubyGems, which truby would otherwise leave unloaded.
require "rubygems"
require_relative "../harness/corpus"
require "rspec/core"
require "stringio"

report = StringIO.new
status = RSpec::Core::Runner.run(%w[--options /dev/null --format documentation spec], $stderr, report)
puts report.string.lines.grep_v(/\AFinished in/)
exit status
