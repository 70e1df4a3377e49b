# The tables that come with Debian and the other projects, read and written in several ways, and the manual's recipes.
require "csv"
require "stringio"
require "tempfile"
require "zlib"

WAYS = [{}, { headers: true, converters: :all }, { headers: true, header_converters: :symbol, skip_blanks: true },
        { liberal_parsing: true, strip: true, nil_value: 0 }].freeze

tables = Dir["../../debian/usr/share/*/*.csv", "../**/*.{csv,tsv}"].to_h { |path| [path, File.read(path)] }
tables["line_endings.gz"] = Zlib::GzipReader.open("test/csv/line_endings.gz", &:read)
tables.each do |path, text|
  col_sep = path.end_with?(".tsv") ? "\t" : ","
  WAYS.each do |options|
    Recorder.document("#{path} #{options}") do
      rows = CSV.parse(text, col_sep:, **options).to_a
      rows.inspect + CSV.generate(col_sep: ";", quote_empty: false) { |csv| rows.each { |row| csv << row } }
    end
  end
end

def printed
  $stdout = StringIO.new
  value = yield
  Recorder.without_addresses("#{$stdout.string}#{value.inspect}")
ensure
  $stdout = STDOUT
end

# A page's indented blocks share their variables. Those that are not Ruby show output.
Dir["doc/csv/**/*.rdoc"].each do |path|
  blocks = File.read(path).scan(/(?:^  +[^-\s].*\n)+/)
  scope = binding.dup
  Dir.mktmpdir do |folder|
    Dir.chdir(folder) do
      blocks.each do |code|
        Recorder.document("#{path}: #{code.lines[0].strip}") { printed { scope.eval(code) }.gsub(folder, "") }
      rescue SyntaxError
        next
      end
    end
  end
end
