# The Zlib module's constants, errors and functions. Streams and gzip files are in `zlib/`.
module Zlib
  # The version of CRuby's library whose interface this is.
  VERSION = "3.2.3".freeze
  ZLIB_VERSION = Primitive.zlib_version.freeze

  class Error < StandardError; end
  class StreamEnd < Error; end
  class NeedDict < Error; end
  class DataError < Error; end
  class StreamError < Error; end
  class MemError < Error; end
  class BufError < Error; end
  class VersionError < Error; end
  class InProgressError < Error; end

  BINARY = 0
  ASCII = TEXT = 1
  UNKNOWN = 2
  NO_COMPRESSION = 0
  BEST_SPEED = 1
  BEST_COMPRESSION = 9
  DEFAULT_COMPRESSION = -1
  DEFAULT_STRATEGY, FILTERED, HUFFMAN_ONLY, RLE, FIXED = 0, 1, 2, 3, 4
  MAX_WBITS = 15
  DEF_MEM_LEVEL = 8
  MAX_MEM_LEVEL = 9
  NO_FLUSH, SYNC_FLUSH, FULL_FLUSH, FINISH = 0, 2, 3, 4
  OS_MSDOS, OS_AMIGA, OS_VMS, OS_UNIX, OS_VMCMS, OS_ATARI, OS_OS2, OS_MACOS, OS_ZSYSTEM, OS_CPM, OS_TOPS20, OS_WIN32,
    OS_QDOS, OS_RISCOS = *0..13
  OS_UNKNOWN = 255
  OS_CODE = OS_UNIX

  def self.__checksum_input(data) = IO === data ? data.read : data
  def self.__checksum_start(value, default) = value.nil? ? default : Primitive.to_long(value) & 0xffff_ffff

  def self.gzip(data, level: nil, strategy: nil)
    data = Primitive.to_str(data)
    body = Deflate.new(level, -MAX_WBITS, DEF_MEM_LEVEL, strategy).__once(data)
    GzipWriter.__header(level, Time.now.to_i) << body << [Primitive.crc32(data, 0), data.bytesize].pack("VV")
  end

  def self.gunzip(data) = GzipReader.wrap(StringIO.new(Primitive.to_str(data)), &:read).force_encoding(Encoding::BINARY)

  module_function

  def zlib_version = Primitive.zlib_version

  def crc32(data = nil, start = nil)
    start = Zlib.__checksum_start(start, 0)
    data.nil? ? 0 : Primitive.crc32(Zlib.__checksum_input(data), start)
  end

  def adler32(data = nil, start = nil)
    start = Zlib.__checksum_start(start, 1)
    data.nil? ? 1 : Primitive.adler32(Zlib.__checksum_input(data), start)
  end

  def crc32_combine(first, second, length) = Primitive.crc32_combine(first, second, length)

  def adler32_combine(first, second, length)
    low = (first & 0xffff) - 1
    (((first >> 16) + (second >> 16) + (length * low)) % 65_521 << 16) | ((low + (second & 0xffff)) % 65_521)
  end

  def crc_table = Array.new(256) { |byte| Primitive.crc32(byte.chr, 0xffff_ffff) ^ 0xffff_ffff }
  def deflate(data, level = DEFAULT_COMPRESSION, &) = Deflate.deflate(data, level, &)
  def inflate(data, &) = Inflate.inflate(data, &)
end

require "stringio"
require "zlib/stream"
require "zlib/gzip"
require "zlib/gzip_reader"
require "zlib/gzip_writer"
