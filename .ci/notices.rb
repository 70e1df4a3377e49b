# Prints the licences of the crates that are linked into truby, and of the C code and tables that they carry.
# Fails on a licence that is not known to allow a binary under the MIT licence.
require "json"

# MPL-2.0 asks only that readers are told where the source of that crate is.
ALLOWED = %w[MIT Apache-2.0 LLVM-exception 0BSD BSD-3-Clause BSL-1.0 MPL-2.0 Unicode-3.0 Unlicense Zlib].freeze
# What these crates' packages leave unsaid.
UNSTATED = {
  "libyaml-safer" => { "license" => "MIT" },
  "ruby-prism" => { "authors" => ["Copyright 2022-present, Shopify Inc."] },
  "ruby-prism-sys" => { "authors" => ["Copyright 2022-present, Shopify Inc."] }
}.freeze

def output_of(*command) = IO.popen(command, &:read).tap { abort "#{command.join(" ")} failed" unless $?.success? }

# The licence files at any depth or, if there are none, the passages that claim a copyright.
def notices(folder)
  files = Dir.glob("**/*", base: folder).select { File.file?("#{folder}/#{it}") }
  texts = files.grep(%r{(\A|/)((un)?licen[cs]e|copying|copyright|notice)[^/]*\z}i).to_h { [it, File.binread("#{folder}/#{it}")] }
  return texts unless texts.empty?

  files.to_h { [it, File.binread("#{folder}/#{it}")[%r{^.*Copyright(?m:.*?)(?=\*/|\n\n|\z)}]] }.compact
end

host = output_of("rustc", "--print", "host-tuple").chomp
linked = output_of(*%w[cargo tree --locked --edges normal,no-proc-macro --prefix none]).lines.map { it.split.first(2) }
crates = JSON.parse(output_of(*%W[cargo metadata --locked --format-version 1 --filter-platform #{host}]))["packages"]
first_use = {}

puts "truby contains these Rust crates, unchanged. The text of each licence is here or at https://spdx.org/licenses/."
crates.select { it["source"] && linked.include?([it["name"], "v#{it["version"]}"]) }.each do |crate|
  name, version, licence, authors = crate.merge(UNSTATED.fetch(crate["name"], {})).values_at("name", "version", "license", "authors")
  abort "#{name} has the licence #{licence.inspect}" unless licence && (licence.scan(/[\w.-]+/) - ALLOWED - %w[OR AND WITH]).empty?

  puts "", "=" * 80, "#{name} #{version}: #{licence}", *authors, "Source: https://crates.io/crates/#{name}/#{version}"
  notices(File.dirname(crate["manifest_path"])).each do |file, text|
    puts "", first_use[text] ? "-- #{file}: the same as #{first_use[text]}" : ["-- #{file}", "", text]
    first_use[text] ||= "#{file} of #{name}"
  end
end
