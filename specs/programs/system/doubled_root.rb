# Leading slashes stay, unless `..` climbs back to them.
["//", "//..", "//a/..", "//a/../..", "//a/../b", "///a/b/.."].each { |path| p File.expand_path(path) }
p File.expand_path("..", "//a//"), File.absolute_path("../x", "//a")
