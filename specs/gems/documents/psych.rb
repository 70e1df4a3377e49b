# The YAML files of every project and package in the corpus, read and written again.
require "yaml"

Dir["../**/{,.github/**/}{,.}*.{yml,yaml}", "../../debian/**/*.{yml,yaml}"].uniq.each do |path|
  Recorder.document(path) do
    stream = YAML.parse_stream(File.read(path))
    scalars = stream.grep(Psych::Nodes::Scalar).map { |node| [node.value, node.tag, node.anchor, node.style] }
    stream.to_yaml + scalars.inspect
  rescue Psych::SyntaxError => error
    error.class.name
  end
end
