# Runs gems' own test suites, and conversions of real documents, on CRuby and on truby, and compares each result.
#
#   ruby specs/gems/compare.rb [--truby COMMAND] [--fresh] [NAME...]
#
# docs/compatibility.md says what to put in the corpus. CRuby's results are kept there until `--fresh`.
require "fileutils"
require "optparse"
require "shellwords"
require "timeout"

CORPUS = ENV.fetch("TRUBY_CORPUS") { File.expand_path("~/.cache/truby") }
CRUBY = "#{CORPUS}/cruby/bin/ruby"
RESULTS = "#{CORPUS}/baseline/gems"
TIME_LIMIT = 900
SHOWN_LOSSES = 20

ENVIRONMENT = {
  "GEM_PATH" => "#{CORPUS}/debian/usr/share/rubygems-integration/all:",
  "RUBYLIB" => "#{CORPUS}/debian/usr/lib/ruby/vendor_ruby",
  "TRUBY_RUBY" => CRUBY, "LANG" => "C.UTF-8", "LC_ALL" => nil, "RUBYOPT" => nil, "PARALLEL_WORKERS" => "1"
}.freeze

# One process, started in a project's folder. `goal` is the share of CRuby's results that truby must have.
Run = Struct.new(:name, :project, :files, :without, :framework, :goal) do
  def folder = "#{CORPUS}/projects/#{project}"

  # Maps each test or document to whether it passed, and its output or failure.
  def results(command, label, is_reusable: false)
    path = "#{RESULTS}/#{name}.#{label}"
    execute(command, path) unless is_reusable && File.size?(path)
    File.open(path, "rb") do |file|
      entries = {}
      Marshal.load(file).then { |key, *result| entries[key] = result } until file.eof?
      entries
    end
  end

  def execute(command, path)
    File.write("#{path}.part", "")
    program = "files = ARGV.dup; #{"Recorder.#{framework};" if framework} files.each { |file| require File.expand_path(file) }"
    chosen = Dir.glob(files, base: folder) - Dir.glob(without, base: folder)
    arguments = ["-Ilib:test:spec:#{__dir__}/stand_ins", "-r#{__dir__}/recorder", "-e", program, *chosen]
    pid = spawn(ENVIRONMENT.merge("TRUBY_RECORD" => "#{path}.part"), *command, *arguments,
                chdir: folder, in: File::NULL, %i[out err] => "#{path}.log")
    begin
      Timeout.timeout(TIME_LIMIT) { Process.wait(pid) }
    rescue Timeout::Error
      Process.kill(:KILL, pid)
      Process.wait(pid)
    end
    File.rename("#{path}.part", path)
  end
end

def suite(name, framework, files, project: name, without: [], goal: 0.99) = Run.new(name, project, files, without, framework, goal)
def documents(name, project: name) = Run.new("#{name}-documents", project, "#{__dir__}/documents/#{name}.rb", [], nil, 1)

RUNS = [
  suite("rack", :minitest, "test/spec_*.rb"),
  suite("liquid", :minitest, "test/{integration,unit}/**/*_test.rb"),
  suite("erubi", :minitest, "test/test.rb"),
  # The file left out connects to a public host.
  suite("addressable", :rspec, "spec/**/*_spec.rb", without: "spec/**/net_http_compat_spec.rb"),
  suite("mustache", :minitest, "test/*_test.rb"),
  suite("kramdown", :minitest, "test/test_*.rb"),
  suite("chunky_png", :rspec, "spec/**/*_spec.rb"),
  suite("activesupport", :minitest, "test/core_ext/**/*_test.rb", project: "rails/activesupport"),
  # The file left out needs RubyVM.
  suite("csv", :test_unit, "test/csv/**/test_*.rb", without: "test/csv/parse/test_general.rb"),
  suite("psych", :test_unit, "test/psych/**/test_*.rb", goal: 0.98),
  *%w[asciidoctor kramdown rouge rexml csv optparse psych].map { |project| documents(project) },
  documents("net_http", project: ".")
].freeze

def describe_loss(expected, actual)
  return actual[1].lines.first(8).join unless actual[0]

  lines = [expected, actual].map { |_, text| text.lines }
  index = (0..).find { |line| lines[0][line] != lines[1][line] }
  "line #{index + 1}\nCRuby: #{lines[0][index].inspect[0, 200]}\ntruby: #{lines[1][index].inspect[0, 200]}"
end

# Prints the comparison, and returns whether the goal is met.
def compare(run, truby, is_fresh)
  abort "#{run.folder} is missing: see docs/compatibility.md" unless Dir.exist?(run.folder)
  all = run.results([CRUBY], "cruby", is_reusable: !is_fresh)
  expected = all.select { |_, (is_passed, _)| is_passed }
  abort "#{run.name}: nothing passed on CRuby: see #{RESULTS}/#{run.name}.cruby.log" if expected.empty?

  actual = run.results(truby, "truby")
  losses = expected.reject { |key, result| actual[key] == result }
  same = expected.size - losses.size
  printf "%-22s %5d of %5d  %6.2f%%  (CRuby ran %d)\n", run.name, same, expected.size, 100.0 * same / expected.size, all.size
  ran = losses.select { |key, _| actual.key?(key) }
  puts "  #{losses.size - ran.size} did not run: see #{RESULTS}/#{run.name}.truby.log" if ran.size < losses.size
  ran.first(SHOWN_LOSSES).each do |key, result|
    puts "  #{key[0]}", describe_loss(result, actual[key]).gsub(/^/, "      ")
  end
  same >= expected.size * run.goal
end

options = { truby: File.expand_path("../../target/release/truby", __dir__) }
names = OptionParser.new("Usage: compare.rb [options] [#{RUNS.map(&:name).join('|')}]...") do |parser|
  parser.on("--truby COMMAND", "truby's absolute path, and any flags")
  parser.on("--fresh", "Run CRuby again")
end.parse(ARGV, into: options)
runs = names.map { |name| RUNS.find { |run| run.name == name } or abort "unknown name: #{name}" }

$stdout.sync = true
FileUtils.mkdir_p(RESULTS)
exit((runs.empty? ? RUNS : runs).map { |run| compare(run, options[:truby].shellsplit, options[:fresh]) }.all?)
