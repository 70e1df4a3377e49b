# Reading or writing a file by its path, in one call.
class IO
  class << self
    def read(path, length = nil, offset = nil, **options)
      offset = offset.nil? ? 0 : Primitive.to_long(offset)
      raise ArgumentError, "negative offset #{offset} given" if offset < 0

      __with_file(path, RDONLY, options) do |file|
        file.seek(offset) if offset > 0
        file.read(length)
      end
    end

    def binread(path, length = nil, offset = nil)
      __with_file(path, "rb", {}) do |file|
        file.seek(offset) unless offset.nil?
        file.read(length)
      end
    end

    def write(path, text, offset = nil, **options) = __write_file(path, text, offset, options, false)

    def binwrite(path, text, offset = nil, **options) = __write_file(path, text, offset, options, true)

    def __write_file(path, text, offset, options, binary)
      __with_file(path, WRONLY | CREAT | (offset.nil? ? TRUNC : 0), options) do |file|
        file.binmode if binary
        file.seek(offset) unless offset.nil?
        file.write(text)
      end
    end

    def readlines(path, *arguments, chomp: false, **options)
      separator, limit = Primitive.line_arguments(arguments)
      __with_file(path, RDONLY, options) { |file| file.readlines(separator, limit, chomp:) }
    end

    def foreach(path, *arguments, chomp: false, **options, &)
      return to_enum(:foreach, path, *arguments, chomp:, **options) unless block_given?

      separator, limit = Primitive.line_arguments(arguments)
      __with_file(path, RDONLY, options) { |file| Primitive.each_line(file, separator, limit, chomp, "foreach", &) }
      Primitive.set_last_line(nil)
    end

    def __with_file(path, mode, options, &)
      path = Primitive.to_path(path)
      file = File.__new_instance
      if options[:open_args]
        arguments = Primitive.to_ary(options[:open_args]).dup
        options = Hash === arguments.last ? arguments.pop : {}
        file.__open_path(path, Primitive::Mode.new(arguments[0], arguments[1], options))
      else
        file.__open_path(path, Primitive::Mode.new(options[:mode].nil? ? mode : nil, nil, options))
      end
      Primitive.closing(file, &)
    end
  end
end
