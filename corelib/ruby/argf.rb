# The files named in an Array, read as one stream. `@file` is the present one, and `@finished` says that the next
# read moves on from it.
class Primitive::ArgumentFiles
  include Enumerable

  def initialize(*argv) = __start(argv)

  def __start(argv)
    @argv = argv
    @lineno = 0
    @finished = true
    self
  end

  def argv = @argv
  def to_s = "ARGF"
  alias inspect to_s

  # Makes the next file current if the last is finished. False when there is none.
  def __advance
    return __open(@argv.shift) if @finished && !@argv.empty?
    return !@finished if @file && !@implicit

    @implicit = true
    @finished = false
    @filename = "-"
    @file = $stdin
    true
  end

  def __open(name)
    @filename = Primitive.to_path(name)
    @implicit = false
    @file ||= $stdin
    @file = @filename == "-" ? $stdin : File.open(@filename)
    @file.binmode if @binmode
    @file.set_encoding(*@encodings) if @encodings
    __edit_in_place if @inplace_mode && @filename != "-"
    @finished = false
    true
  end

  def __edit_in_place
    @inplace_mode.empty? ? File.delete(@filename) : File.rename(@filename, @filename + @inplace_mode)
    $stdout = @output = File.open(@filename, "w", @file.stat.mode & 0o7777)
  end

  def __finish
    @file.close unless Primitive.same?(@file, $stdin)
    @finished = true
    return unless @output

    @output.close
    @output = nil
    $stdout = STDOUT
  end

  def __current(action) = __advance ? @file : raise(ArgumentError, "no stream#{" to #{action}" if action}")

  # The first thing that the block gives for a file, from the present one on.
  def __first
    while __advance
      result = yield @file
      return result if result || @implicit

      __finish
    end
  end

  def file = __advance.then { @file }
  def filename = __advance.then { @filename }
  alias path filename
  def to_io = file.to_io
  def fileno = __current(nil).fileno
  alias to_i fileno
  def pos = __current("tell").pos
  alias tell pos
  def seek(*) = __current("seek").seek(*)
  def closed? = file.closed?
  def lineno = @lineno

  def pos=(position)
    __current("set position").pos = position
  end

  def lineno=(number)
    Primitive.store_global(:$., @lineno = Primitive.to_c_int(number))
  end

  def rewind
    @lineno -= __current("rewind").lineno
    @file.rewind
  end

  def eof? = __advance ? @file.eof? : raise(IOError, "closed stream")
  alias eof eof?

  def skip
    __finish if @file && !@finished
    self
  end

  def close
    __finish if __advance
    @lineno = 0 if @argv.empty?
    self
  end

  def binmode
    @binmode = true
    @file.binmode unless @finished
    self
  end

  def binmode? = @binmode || false
  def inplace_mode = @inplace_mode

  def inplace_mode=(extension)
    @inplace_mode = extension ? Primitive.to_path(extension).dup.freeze : nil
  end

  def external_encoding = @encodings ? @encodings[0] : Encoding.default_external
  def internal_encoding = @encodings ? @encodings[1] : Encoding.default_internal

  def set_encoding(*, **)
    __current("set encoding").set_encoding(*, **)
    @encodings = [@file.external_encoding, @file.internal_encoding]
    self
  end

  def __line(arguments, options)
    line = __first { |file| file.gets(*arguments, **options) }
    Primitive.store_global(:$., @lineno += 1) if line
    line
  end

  def gets(*arguments, **options) = Primitive.set_last_line(__line(arguments, options))
  def readline(*arguments, **options) = Primitive.set_last_line(__line(arguments, options)) || Primitive.end_of_file
  def readlines(*arguments, **options) = [].tap { |lines| __each_line(arguments, options, "readlines") { |line| lines << line } }
  alias to_a readlines
  def getc = __first(&:getc)
  def getbyte = __first(&:getbyte)
  def readchar = getc || Primitive.end_of_file
  def readbyte = getbyte || Primitive.end_of_file

  def each_line(*arguments, **options, &block)
    block ? __each_line(arguments, options, "each_line", &block) : to_enum(:each_line, *arguments, **options)
  end
  alias each each_line

  def __each_line(arguments, options, name)
    separator, limit = Primitive.line_arguments(arguments)
    raise ArgumentError, "invalid limit: 0 for #{name}" if limit == 0

    while (line = __line([separator, limit], options))
      yield line
    end
    self
  end

  def __each(reader)
    while (item = __first(&reader))
      yield item
    end
    self
  end

  def each_byte(&) = block_given? ? __each(:getbyte, &) : to_enum(:each_byte)
  def each_char(&) = block_given? ? __each(:getc, &) : to_enum(:each_char)
  def each_codepoint = block_given? ? __each(:getc) { |character| yield character.ord } : to_enum(:each_codepoint)

  def read(length = nil, buffer = nil)
    length = Primitive.to_long(length) unless length.nil?
    text = buffer && Primitive.to_str(buffer).clear
    __first do |file|
      part = file.read(length)
      text = text ? text << part : part if part
      length && part && (length -= part.bytesize) == 0
    end
    text
  end

  def readpartial(length, buffer = nil) = __partial(buffer, true) { |file| file.readpartial(length, buffer) }

  def read_nonblock(length, buffer = nil, exception: true)
    __partial(buffer, Primitive.to_flag(exception, :exception)) { |file| file.read_nonblock(length, buffer, exception:) }
  end

  # The end of a file that is not the last reads as an empty String.
  def __partial(buffer, raises)
    Primitive.to_str(buffer).clear if buffer
    Primitive.end_of_file unless __advance
    begin
      part = yield @file
    rescue EOFError
      part = nil
    end
    return part if part

    __finish
    @argv.empty? ? (Primitive.end_of_file if raises) : buffer || +""
  end

  def to_write_io = @output || raise(IOError, "not opened for writing")
  def write(*) = to_write_io.write(*)
  def <<(object) = write(object) && self
  def puts(*objects) = Primitive.write_lines(self, objects)
  def print(*objects) = Primitive.write_fields(self, objects)
  def printf(*) = to_write_io.printf(*)
  def putc(character) = Primitive.write_character(self, character)
end

ARGF = Primitive::ArgumentFiles.__new_instance.__start(ARGV)

Primitive.name_class(Primitive::ArgumentFiles, :"ARGF.class")
Primitive.define_global(:$<, ARGF, &Primitive::READ_ONLY)
Primitive.hook_global(:$FILENAME, proc { ARGF.filename }, Primitive::READ_ONLY)
Primitive.hook_global(:$-i, proc { ARGF.inplace_mode }, proc { |extension| ARGF.inplace_mode = extension })
Primitive.define_global(:$., 0) { |number| (ARGF.lineno = number) && ARGF.lineno }

module Kernel
  module_function

  def gets(*, **) = ARGF.gets(*, **)
  def readline(*, **) = ARGF.readline(*, **)
  def readlines(*, **) = ARGF.readlines(*, **)
end
