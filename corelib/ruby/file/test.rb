# Questions about a file's kind, size and permissions: `FileTest` and `Kernel#test`.
module FileTest
  module_function

  def exist?(file) = Array === Primitive.stat_fields(file)
  def file?(file) = Primitive.stat(file)&.file? || false
  def directory?(file) = Primitive.stat(file)&.directory? || false
  def pipe?(file) = Primitive.stat(file)&.pipe? || false
  def socket?(file) = Primitive.stat(file)&.socket? || false
  def blockdev?(file) = Primitive.stat(file)&.blockdev? || false
  def chardev?(file) = Primitive.stat(file)&.chardev? || false
  def setuid?(file) = Primitive.stat(file)&.setuid? || false
  def setgid?(file) = Primitive.stat(file)&.setgid? || false
  def sticky?(file) = Primitive.stat(file)&.sticky? || false
  def owned?(file) = Primitive.stat(file)&.owned? || false
  def grpowned?(file) = Primitive.stat(file)&.grpowned? || false
  def zero?(file) = Primitive.stat(file)&.zero? || false
  alias empty? zero?
  module_function :empty?
  def size?(file) = Primitive.stat(file)&.size?
  def size(file) = Primitive.stat!(file, "rb_file_s_size").size
  def world_readable?(file) = Primitive.stat(file)&.world_readable?
  def world_writable?(file) = Primitive.stat(file)&.world_writable?

  def readable?(path) = Primitive.sys_eaccess(Primitive.to_path(path), Primitive::R_OK) == 0
  def writable?(path) = Primitive.sys_eaccess(Primitive.to_path(path), Primitive::W_OK) == 0
  def executable?(path) = Primitive.sys_eaccess(Primitive.to_path(path), Primitive::X_OK) == 0
  def readable_real?(path) = Primitive.sys_access(Primitive.to_path(path), Primitive::R_OK) == 0
  def writable_real?(path) = Primitive.sys_access(Primitive.to_path(path), Primitive::W_OK) == 0
  def executable_real?(path) = Primitive.sys_access(Primitive.to_path(path), Primitive::X_OK) == 0

  def symlink?(path)
    fields = Primitive.sys_lstat(Primitive.to_path(path))
    Array === fields && File::Stat.__of(fields).symlink?
  end

  def identical?(first, second)
    first = Primitive.stat(first)
    second = Primitive.stat(second)
    !first.nil? && !second.nil? && first.dev == second.dev && first.ino == second.ino
  end
end

Primitive.copy_functions(FileTest, File)

module Kernel
  module_function

  def test(command, path, other = (absent = true))
    letter = String === command && !command.empty? ? command[0] : (Primitive.to_long(command) & 0xff).chr
    if "-=<>".include?(letter)
      Primitive.wrong_count(2, 3) if absent
      return File.identical?(path, other) if letter == "-"

      return File.exist?(path) && File.exist?(other) && (File.mtime(path) <=> File.mtime(other)) == "<=>".index(letter) - 1
    end
    names = { "b" => :blockdev?, "c" => :chardev?, "d" => :directory?, "e" => :exist?, "f" => :file?, "g" => :setgid?,
              "G" => :grpowned?, "k" => :sticky?, "l" => :symlink?, "o" => :owned?, "O" => :owned?, "p" => :pipe?,
              "r" => :readable?, "R" => :readable_real?, "s" => :size?, "S" => :socket?, "u" => :setuid?,
              "w" => :writable?, "W" => :writable_real?, "x" => :executable?, "X" => :executable_real?, "z" => :zero?,
              "A" => :atime, "M" => :mtime, "C" => :ctime }
    Kernel.raise ArgumentError, "unknown command '#{letter}'" unless names.key?(letter)

    Primitive.wrong_count(3, 2) unless absent
    File.__send__(names[letter], path)
  end
end
