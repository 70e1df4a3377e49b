p File.fnmatch?("#{'*a' * 30}b", "a" * 200)
p File.fnmatch?("**/*.rb", "lib/deep/x.rb", File::FNM_PATHNAME)
p File.fnmatch?("**/*.rb", "lib/.hidden/x.rb", File::FNM_PATHNAME)
p File.fnmatch?("{a,b{c,d}}[!0-9]", "bdx", File::FNM_EXTGLOB)
p File.fnmatch?("[a-", "a"), File.fnmatch?("\\*", "*"), File.fnmatch?("\\*", "\\x", File::FNM_NOESCAPE)
p File.fnmatch?("?", "é"), File.fnmatch?("\xFF*".b, "\xFFx".b)
p File.fnmatch?("{" * 20, "x", File::FNM_EXTGLOB)

# Braces that nest without end may be refused, but must not end the process.
begin
  File.fnmatch?("{" * 50_000, "x", File::FNM_EXTGLOB)
rescue ArgumentError
  nil
end
puts "still running"
