# REXML's fixtures, some of them malformed or in other encodings: as trees, as events and through XPath.
require "rexml/document"
require "rexml/parsers/pullparser"

QUERIES = ["count(//*)", "//@*", "/*/*[last()]", "string-length(normalize-space(/))", "name(/*/*[2])"].freeze

# REXML puts a backtrace in the message of an error that it wraps.
def document(name)
  Recorder.document(name) do
    yield
  rescue REXML::ParseException => error
    "#{error.class} at #{error.line}: #{(error.continued_exception || error).message.lines[0]}"
  end
end

Dir["test/data/**/*.{xml,rss,svg}"].each do |path|
  tree = nil
  document(path) { (tree = File.open(path) { |file| REXML::Document.new(file) }).to_s }
  document("#{path} as events") do
    parser = REXML::Parsers::PullParser.new(File.binread(path))
    events = []
    events << parser.pull.inspect while parser.has_next?
    events.join("\n")
  end
  next unless tree

  document("#{path} indented") { (+"").tap { |output| tree.write(output:, indent: 2) } }
  QUERIES.each { |query| document("#{path} #{query}") { REXML::XPath.match(tree, query).join("\n") } }
end
