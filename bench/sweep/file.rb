require "sweep"

Sweep.cases "File", {
  "join" => 'File.join("usr", word, "lib")',
  "basename" => 'File.basename("/usr/#{word}.rb", ".*")',
  "dirname and extname" => 'File.dirname("/usr/#{word}") + File.extname(word)',
  "expand_path" => 'File.expand_path("../#{word}", "/usr/lib")',
  "Pathname" => '(Pathname.new("/usr") + word).basename.to_s',
  "exist?" => "File.exist?(PATH)",
  "size" => "File.size(PATH)",
  "read" => "File.read(PATH).size",
  "readlines" => "File.readlines(PATH, chomp: true).size",
  "gets" => "File.open(PATH) { |f| t = i; t += 1 while f.gets; t }",
  "getc" => "File.open(PATH) { |f| n.times.count { f.getc } }",
  "read(length)" => "File.open(PATH) { |f| n.times.count { f.read(4) } }",
  "puts" => "NULL.puts(word)",
  "puts of an Array" => "NULL.puts(ints)",
  "print" => 'NULL.print(i, " ", word)',
  "printf" => 'NULL.printf("%d %s", i, word)',
  "<<" => "NULL << word << i; i",
  "ENV" => "ENV.fetch(word, i)",
}, <<~'RUBY'
  PATH = __FILE__
  NULL = File.open(File::NULL, "w")
RUBY
