# The parser and emitter under Psych, whose Ruby comes from the installed CRuby. They also work without it.
require Primitive::Features.find("psych/syntax_error.rb") ? "psych/syntax_error" : "psych/standalone_error"
require "psych/standalone"

module Psych
  # The release whose output the emitter follows.
  def self.libyaml_version = [0, 2, 5]

  class Parser
    ANY = 0
    UTF8 = 1
    UTF16LE = 2
    UTF16BE = 3

    def mark = Mark.new(*(@position || [0, 0, 0]))

    private

    # Releases of Psych differ in the order of the arguments.
    def _native_parse(*arguments)
      handler, yaml, path = Handler === arguments[2] ? arguments.rotate(-1) : arguments
      text = __text(yaml, path)
      events = Primitive.yaml_events(text)
      lines = text.lines if text.include?("%TAG")
      internal = Encoding.default_internal
      events.each_slice(2) do |(name, *fields), (index, line, column, end_index, end_line, end_column)|
        raise Psych::SyntaxError.new(path, line + 1, column + 1, index, fields[0], nil) if name == :error

        fields[1] = __tag_directives(lines, line) if lines && name == :start_document
        @position = [end_index, end_line, end_column]
        fields.map! { |field| String === field ? field.encode(internal) : field } if internal
        handler.event_location(line, column, end_line, end_column)
        handler.__send__(name, *fields)
      end
      self
    end

    # The parser applies these but does not report them. They are in the lines just above the document's `---`.
    def __tag_directives(lines, start)
      preamble = lines.first(start).reverse_each.take_while { |line| line.match?(/\A\uFEFF?(%|\s*(#|\z))/) }
      preamble.reverse.filter_map { |line| line.match(/\A\uFEFF?%TAG\s+(\S+)\s+(\S+)/)&.captures }
    end

    def __text(yaml, path)
      text = yaml.respond_to?(:read) ? yaml.read || "" : Primitive.to_str(yaml)
      is_bytes = text.encoding == Encoding::BINARY || text.encoding == Encoding::US_ASCII
      text = text.dup.force_encoding(text.b.start_with?("\xFF\xFE".b, "\xFE\xFF".b) ? "UTF-16" : "UTF-8") if is_bytes
      return text.encode(Encoding::UTF_8) if text.valid_encoding?

      offset = text.each_char.take_while(&:valid_encoding?).sum(&:bytesize)
      raise Psych::SyntaxError.new(path, 1, 1, offset, "invalid leading UTF-8 octet", nil)
    end
  end

  class Emitter < Handler
    # libyaml escapes these characters, and the crate does not. They can occur only in scalars.
    Primitive::YAML_ASTRAL = /[\u{10000}-\u{10FFFF}]/
    Primitive::YAML_DOUBLE_QUOTED = 3

    def initialize(io, options = nil)
      super()
      @io = io
      @emitter = Primitive.yaml_emitter
      options ? __configure(options.indentation, options.line_width, options.canonical) : __configure(2, 0, false)
    end

    def indentation = @indentation
    def line_width = @line_width
    def canonical = @canonical

    def indentation=(value)
      __configure(value, @line_width, @canonical)
    end

    def line_width=(value)
      __configure(@indentation, value, @canonical)
    end

    def canonical=(value)
      __configure(@indentation, @line_width, value)
    end

    def start_stream(encoding) = __emit(:start_stream, Primitive.to_long(encoding))
    def end_stream = __emit(:end_stream)

    def start_document(version, tags, implicit)
      Primitive.check_type(version, Array)
      directives = version.empty? ? +"" : "%YAML #{Primitive.to_long(version[0])}.#{Primitive.to_long(version[1])}\n"
      Primitive.to_ary(tags || []).each do |pair|
        raise "tag tuple must be of length 2" if Primitive.to_ary(pair).size < 2

        words = pair.first(2).map { |word| __utf8(Primitive.to_str(word)) }
        raise "tag directive must be printable ASCII" unless words.all?(/\A[!-~]+\z/)

        directives << "%TAG #{words.join(' ')}\n"
      end
      @has_tag_directives = directives.include?("%TAG")
      __emit(:start_document, directives, !!implicit)
    end

    def end_document(implicit = false) = __emit(:end_document, !!implicit)

    def scalar(value, anchor, tag, plain, quoted, style)
      value = __utf8(value)
      style = Primitive.to_long(style)
      if !value.ascii_only? && value.match?(Primitive::YAML_ASTRAL)
        style = Primitive::YAML_DOUBLE_QUOTED
        @has_astral = true
      end
      __emit(:scalar, __name(anchor), __tag(tag), value, !!plain, !!quoted, style)
    end

    def start_sequence(anchor, tag, implicit, style) = __start(:start_sequence, anchor, tag, implicit, style)
    def end_sequence = __emit(:end_sequence)
    def start_mapping(anchor, tag, implicit, style) = __start(:start_mapping, anchor, tag, implicit, style)
    def end_mapping = __emit(:end_mapping)
    def alias(anchor) = __emit(:alias, __name(anchor))

    def __start(name, anchor, tag, implicit, style)
      __emit(name, __name(anchor), __tag(tag), !!implicit, Primitive.to_long(style))
    end

    def __configure(indentation, line_width, canonical)
      @indentation = Primitive.to_long(indentation).then { |count| count.between?(2, 9) ? count : 2 }
      @line_width = [Primitive.to_long(line_width), -1].max
      @canonical = Primitive.same?(canonical, true)
      Primitive.yaml_configure(@emitter, @indentation, @line_width, @canonical)
    end

    def __name(text) = text.nil? ? nil : __utf8(text)

    # The emitter cuts a tag at the length of each prefix that it tries, "!" by default, and aborts inside a character.
    def __tag(text)
      tag = __name(text)
      return tag if tag.nil? || tag.ascii_only? || (tag.start_with?("!") && !@has_tag_directives)

      raise NotImplementedError, "truby cannot write the non-ASCII tag #{tag}"
    end

    def __utf8(text)
      Primitive.check_type(text, String)
      text = text.encoding == Encoding::BINARY ? text.dup.force_encoding(Encoding::UTF_8) : text.encode(Encoding::UTF_8)
      text.valid_encoding? ? text : raise(ArgumentError, "invalid byte sequence in UTF-8")
    end

    def __emit(name, *fields)
      text = Primitive.yaml_emit(@emitter, name, fields)
      text&.gsub!(Primitive::YAML_ASTRAL) { |character| format("\\U%08X", character.ord) } if @has_astral
      @io.write(text) if text
      self
    end
  end

  class ClassLoader
    private

    def path2class(path)
      path.split("::").inject(Object) do |holder, name|
        is_defined = name.match?(/\A[[:upper:]][[:word:]]*\z/) && holder.const_defined?(name, holder == Object)
        raise ArgumentError, "undefined class/module #{path[/\A.*?#{Regexp.escape(name)}(::|\z)/]}" unless is_defined

        found = holder.const_get(name)
        Module === found ? found : raise(TypeError, "#{path} does not refer to class/module")
      end
    end
  end

  module Visitors
    class Visitor; end

    class ToRuby < Visitor
      private

      def build_exception(klass, message)
        klass.allocate.tap { |error| ::Exception.instance_method(:initialize).bind_call(error, message) }
      end
    end

    class YAMLTree < Visitor; end
  end
end
