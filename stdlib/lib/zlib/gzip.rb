# What the reader and the writer of gzip files share.
module Zlib
  # RFC 1952: a header, a raw deflate stream, and its checksum and length.
  class GzipFile
    class Error < Zlib::Error
      attr_reader :input

      def inspect = input ? "#{super.chop}, input=#{input.inspect}>" : super
    end

    class NoFooter < Error; end
    class CRCError < Error; end
    class LengthError < Error; end

    def self.wrap(*, **)
      file = new(*, **)
      return file unless block_given?

      begin
        yield file
      ensure
        file.close unless file.closed?
      end
    end

    def __attach(io, options)
      @is_open = true
      @io = io
      @crc = 0
      @encoding = Encoding.default_external
      __use_encodings(options) unless options.empty?
      define_singleton_method(:path) { io.path } if io.respond_to?(:path)
    end

    def __use_encodings(options)
      external, internal = options[:encoding]&.to_s&.split(":")
      external = options[:external_encoding] || external
      @encoding = Encoding.find(external) if external
      @internal = options[:internal_encoding] || internal
    end

    def __io = @is_open ? @io : raise(Error, "closed gzip stream")
    alias to_io __io
    def closed? = !@is_open
    def crc = __io && @crc
    def level = __io && @level
    def os_code = __io && @os_code
    def mtime = __io && Time.at(@mtime || 0)
    def orig_name = __io && @orig_name.dup
    def comment = __io && @comment.dup
    def sync = __io && (@sync || false)

    def sync=(sync)
      @sync = sync ? true : false
    end

    def finish
      io = __io
      __end
      io
    ensure
      @stream.close if @is_open
      @is_open = false
    end

    def close = (finish.tap { |io| io.close if io.respond_to?(:close) } if @is_open)
  end
end
