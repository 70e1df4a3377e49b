root = "#{ENV.fetch('TMPDIR', '/tmp')}/truby-load-path-#{Process.pid}"
folders = %w[1 2 é].map { "#{root}/#{_1}" }
link = "#{root}/current"
begin
  [root, *folders].each { Dir.mkdir(_1) }
  folders.first(2).each do |folder|
    File.write("#{folder}/app.rb", "puts 'release #{File.basename(folder)}'")
    File.symlink(folder, link)
    $LOAD_PATH.unshift(link.dup)
    p require("app")
    load "app.rb"
    $LOAD_PATH.shift
    File.unlink(link)
  end

  File.write("#{root}/é/ü.rb", "puts 'not ASCII'")
  $LOAD_PATH.unshift("#{root}/é".b)
  2.times { p require("ü") }
ensure
  File.unlink(*Dir.glob("#{root}/*/*.rb"))
  [*folders, root].each { Dir.rmdir(_1) }
end
