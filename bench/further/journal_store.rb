# A key-value store with a binary journal, text exports and snapshots, with StringIO, files, pack and Marshal.
require "stringio"

Entry = Struct.new(:key, :tags, :score, :note)

class Store
  HEADER = "CnN"
  attr_reader :entries

  def self.replay(io)
    new.tap do |store|
      until io.eof?
        kind, key_size, size = io.read(7).unpack(HEADER)
        key = io.read(key_size).force_encoding("UTF-8")
        kind == 1 ? store.entries[key] = Marshal.load(io.read(size)) : store.entries.delete(key)
      end
    end
  end

  def initialize(journal = nil)
    @journal = journal
    @entries = {}
  end

  def put(entry) = log(1, entry.key, Marshal.dump(@entries[entry.key] = entry))
  def remove(key) = @entries.delete(key) && log(2, key, "")

  def transaction
    saved = Marshal.dump(@entries)
    position = @journal.pos
    return if yield

    @entries = Marshal.load(saved)
    @journal.truncate(position)
    @journal.seek(position)
  end

  def export(io)
    @entries.each_value do |entry|
      io.puts "[#{entry.key}]"
      io.print "tags = ", entry.tags.join(","), "\n"
      io << "score = " << entry.score << "\n"
      io.write("note = #{[entry.note].pack("m0")}\n\n")
    end
  end

  private

  def log(kind, key, payload) = @journal.write([kind, key.bytesize, payload.bytesize].pack(HEADER), key.b, payload)
end

def import(io)
  io.each_line(chomp: true).reject(&:empty?).slice_before { |line| line.start_with?("[") }.map do |title, *lines|
    fields = lines.to_h { |line| line.partition("=").values_at(0, 2).map(&:strip) }
    note = fields["note"].unpack1("m0").force_encoding("UTF-8")
    Entry.new(title[1..-2], fields["tags"].split(",").map(&:to_sym), Float(fields["score"]), note)
  end
end

random = Random.new(21)
tags = %i[red green blue urgent später done]
journal = StringIO.new("".b)
store = Store.new(journal)
path = File.join(ENV.fetch("TMPDIR", "/tmp"), "journal_store.#{Process.pid}")

begin
  8.times do |round|
    store.transaction do
      6000.times do
        key = "clé:#{random.rand(5000).to_s(16).rjust(4, "0")}"
        next store.remove(key) if random.rand(6).zero?

        store.put(Entry.new(key, tags.sample(2, random:), random.rand(10_000) / 8.0, "naïve note " * random.rand(1..5)))
      end
      round % 3 != 2
    end
    File.open(path, "w:UTF-8") { |file| store.export(file) }
    imported = File.open(path, "r:UTF-8") { |file| import(file) }
    sections = File.foreach(path, encoding: "UTF-8").count { |line| line.start_with?("[") }
    puts "#{sections} entries, #{File.size(path)} bytes, #{imported == store.entries.values}, journal #{journal.size}"
  end
ensure
  File.delete(path)
end
journal.rewind
puts Store.replay(journal).entries == store.entries, journal.string.sum(32)
