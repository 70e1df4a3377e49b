# Puts the gems that are checked out in the corpus on the load path.

CORPUS = ENV.fetch("TRUBY_CORPUS") { File.join(Dir.home, ".cache/truby") }

folders = Dir.glob(["{chunky_png,psd.rb}/lib", "gems/*/lib", "gems/rspec/rspec-*/lib"], base: CORPUS)
$LOAD_PATH.concat(folders.map { |folder| File.join(CORPUS, folder) })
