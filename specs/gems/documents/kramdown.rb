# kramdown's manual and test cases, and the Markdown of the other projects, through each converter.
require "kramdown"

Dir["doc/**/*.page", "test/testcases/**/*.text", "../*/*.md"].each do |path|
  %w[html latex kramdown man hash_ast].each do |format|
    Recorder.document("#{path} as #{format}") do
      document = Kramdown::Document.new(File.read(path))
      [document.public_send("to_#{format}").to_s, *document.warnings].join("\n")
    end
  end
end

Dir["test/testcases/**/*.html"].each do |path|
  Recorder.document("#{path} as kramdown") { Kramdown::Document.new(File.read(path), input: "html").to_kramdown }
end
