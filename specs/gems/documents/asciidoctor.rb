# Asciidoctor's manual, README and fixtures, through each backend.
require "asciidoctor"

ATTRIBUTES = { "reproducible" => "" }.freeze
ENV["SOURCE_DATE_EPOCH"] = "1600000000"

Dir["**/*.adoc"].product(%w[html5 docbook5 manpage]) do |path, backend|
  Recorder.document("#{path} as #{backend}") do
    log = Asciidoctor::LoggerManager.logger = Asciidoctor::MemoryLogger.new
    output = Asciidoctor.convert_file(path, backend:, safe: :safe, to_file: false, standalone: true, attributes: ATTRIBUTES)
    [output, *log.messages.map(&:inspect)].join("\n")
  end
end
