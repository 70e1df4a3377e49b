# File's methods that split, join, expand, resolve and match paths.
class File
  class << self
    def path(path) = String.new(Primitive.to_path(path))

    def basename(path, suffix = (absent = true))
      suffix = Primitive.to_str(suffix) unless absent
      name = Primitive.path_basename(Primitive.to_path(path))
      return name if absent || suffix.empty?

      Primitive.check_no_null_byte(suffix)
      suffix = Primitive.path_extname(name) if suffix == ".*"
      name.bytesize > suffix.bytesize && Encoding.compatible?(name, suffix) ? name.delete_suffix(suffix) : name
    end

    def dirname(path, levels = 1)
      levels = Primitive.to_c_int(levels)
      raise ArgumentError, "negative level: #{levels}" if levels < 0

      path = String.new(Primitive.to_path(path))
      [levels, path.bytesize + 1].min.times { path = Primitive.path_dirname(path) }
      path
    end

    def extname(path) = Primitive.path_extname(Primitive.to_path(path))

    def split(path)
      path = Primitive.to_path(path)
      [Primitive.path_dirname(path), Primitive.path_basename(path)]
    end

    def join(*parts) = Primitive.path_join(parts) || __join(parts)

    def __join(parts)
      path = nil
      parts.each do |part|
        part = __join_part(part)
        next path = String.new(part) unless path

        if part.getbyte(0) == 47
          path.chop! while path.getbyte(-1) == 47
        elsif path.getbyte(-1) != 47
          path << "/"
        end
        path << part
      end
      path || String.new
    end

    def __join_part(part)
      if String === part && part.encoding.ascii_compatible? && Primitive.has_null_byte?(part)
        raise ArgumentError, "string contains null byte"
      end
      return Primitive.to_path(part) unless Array === part

      Primitive.recursive(:file_join, part) { |again| again ? raise(ArgumentError, "recursive array") : __join(part) }
    end

    def absolute_path?(path) = Primitive.to_path(path).getbyte(0) == 47

    def absolute_path(path, directory = nil)
      path = Primitive.to_path(path)
      __rooted(path) { directory.nil? ? Dir.__pwd : absolute_path(directory) }
    end

    def expand_path(path, directory = nil) = Primitive.path_within(path, directory) || __expand_path(path, directory)

    def __expand_path(path, directory = nil)
      path = Primitive.to_path(path)
      path = __expand_home(path) if path.getbyte(0) == 126
      __rooted(path) { directory.nil? ? Dir.__pwd : __expand_path(directory) }
    end

    def __rooted(path)
      return Primitive.path_normalize(path) if path.getbyte(0) == 47

      base = yield
      encoding = path.ascii_only? && base.ascii_only? ? path.encoding : nil
      full = Primitive.path_normalize(base.getbyte(-1) == 47 ? base + path : base + "/" + path)
      encoding ? full.force_encoding(encoding) : full
    end

    def __expand_home(path)
      cut = path.b.index("/") || path.bytesize
      user = path.byteslice(1, cut - 1)
      home = Dir.home(user)
      raise ArgumentError, "non-absolute home#{" of #{user}" unless user.empty?}" unless home.start_with?("/")

      (home.ascii_only? ? home.dup.force_encoding(path.encoding) : home) + path.byteslice(cut, path.bytesize)
    end

    def realpath(name, directory = nil)
      name = Primitive.to_path(name)
      path = __under(name, directory)
      found = Primitive.sys_realpath(path)
      # Unlike the system, Ruby lets `..` follow the name of a file.
      file, parent, rest = "#{path}/".partition("/../") if found == -Errno::ENOTDIR::Errno
      return realpath(join(dirname(realpath(file)), rest)) if parent == "/../"

      __resolved(Primitive.check(found, path, "rb_realpath_internal"), name)
    end

    def realdirpath(path, directory = nil)
      path = __under(path, directory)
      found = Primitive.sys_realpath(path)
      return __resolved(Primitive.check(found, path, "realpath_rec"), path) unless found == -Primitive::ENOENT

      parent = realpath(dirname(path))
      symlink?(path) ? realdirpath(readlink(path), parent) : join(parent, basename(path))
    end

    def __under(path, directory)
      path = Primitive.to_path(path)
      return path if directory.nil? || absolute_path?(path)

      full = join(Primitive.to_path(directory), path)
      begin
        full.encode(path.encoding)
      rescue EncodingError
        path.encoding == Encoding::BINARY ? full.b : full
      end
    end

    def __resolved(bytes, original)
      bytes.force_encoding(original.encoding).valid_encoding? ? bytes : bytes.force_encoding(Encoding::BINARY)
    end

    def fnmatch(pattern, path, flags = 0)
      flags = Primitive.to_c_int(flags)
      pattern = Primitive.to_str(pattern)
      path = Primitive.to_path(path)
      patterns = flags & FNM_EXTGLOB == 0 ? [pattern] : Primitive.glob_alternatives(pattern, flags)
      patterns.any? { |one| Encoding.compatible?(one, path) && Primitive.glob_match?(Primitive.glob_compile(one, flags), path) }
    end
    alias fnmatch? fnmatch
  end
end
