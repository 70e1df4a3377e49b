# One conversion of a document of 500 lines: the README of Asciidoctor itself.

# An installed gem needs RubyGems, which truby would otherwise leave unloaded.
require "rubygems"
require_relative "../harness/corpus"
require "asciidoctor"
require "zlib"

path = File.join(CORPUS, "gems/asciidoctor/README.adoc")
html = Asciidoctor.convert(File.read(path, encoding: "UTF-8"), standalone: true, attributes: { "reproducible" => "" })
puts "#{html.size} characters, with the checksum #{Zlib.crc32(html)}"
