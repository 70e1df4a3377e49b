# Each lexer's demonstration and long sample, highlighted, and each theme.
require "rouge"

Rouge::Lexer.all.sort_by(&:tag).each do |lexer|
  Dir["{lib/rouge/demos,spec/visual/samples}/#{lexer.tag}"].each do |path|
    source = File.read(path)
    formatter = path.start_with?("lib") ? Rouge::Formatters::Terminal256.new : Rouge::Formatters::HTML.new
    Recorder.document(path) { formatter.format(lexer.lex(source)) }
    Recorder.document("#{path} guessed") { Rouge::Lexer.guesses(source:).map(&:tag).sort.join(" ") }
  end
end

Rouge::Theme.registry.each { |name, theme| Recorder.document("theme #{name}") { theme.render(scope: ".code") } }
