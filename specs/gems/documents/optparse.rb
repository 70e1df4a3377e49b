# Every command line that the manual shows, run as a process on the manual's own programs.
require "open3"
require "rbconfig"
require "shellwords"

Dir["doc/optparse/*.rdoc"].flat_map { |path| File.read(path).scan(/^ *\$ ruby (\w+\.rb.*)/) }.uniq.each do |(line)|
  next unless File.exist?("doc/optparse/ruby/#{line[/\S+/]}")

  Recorder.document(line) do
    command = [RbConfig.ruby, "-I", File.expand_path("lib"), "-rdid_you_mean", *line.shellsplit]
    output, errors, status = Open3.capture3(*command, chdir: "doc/optparse/ruby")
    Recorder.without_addresses([output, errors, status.exitstatus].join("\n"))
  end
end
