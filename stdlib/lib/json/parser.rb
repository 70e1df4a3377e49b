module JSON
  module Ext
    # The options of a parse, and the parts of it that `src/json/parser.rs` leaves to Ruby.
    class Parser
      def self.parse(source, options) = new(source, options).parse

      def initialize(source, options = nil)
        source = Primitive.to_str(source)
        is_utf8 = source.encoding == Encoding::UTF_8 || source.encoding == Encoding::BINARY
        @source = is_utf8 ? source : source.encode(Encoding::UTF_8)
        @flags = 0
        @max_nesting = 100
        __configure(Primitive.to_hash(options)) unless options.nil?
      end

      def source = @source.dup
      def parse = Primitive.parse_json(self, @source, @flags, @max_nesting)

      def __configure(options)
        if options[:symbolize_names] && options[:create_additions]
          raise ArgumentError, "options :symbolize_names and :create_additions cannot be  used in conjunction"
        end

        @options = options
        @max_nesting = Primitive.to_long(options.fetch(:max_nesting, 100) || 0)
        @additions = options.fetch(:create_additions, false) != false && !options[:symbolize_names]
        converts = @additions || options[:object_class] || options[:array_class] || options[:on_load]
        switches = options.values_at(:allow_nan, :allow_trailing_comma, :allow_control_characters, :symbolize_names,
                                     :freeze, :decimal_class) << converts << (options[:allow_duplicate_key] == false)
        switches.each_with_index { |on, bit| @flags |= 1 << bit if on }
      end

      def __decimal(text)
        kind = @options[:decimal_class]
        return kind.try_convert(text) if kind.respond_to?(:try_convert)

        kind.respond_to?(:new) ? kind.new(text) : Kernel.__send__(kind.name, text)
      end

      def __convert(value)
        if Hash === value
          name = value[JSON.create_id] if @additions
          kind = @options[:object_class]
          value = value.each_with_object(kind.new) { |(key, member), object| object[key] = member } if kind
          value = __create(name, value) if name
        elsif Array === value && (kind = @options[:array_class])
          value = value.each_with_object(kind.new) { |element, array| array << element }
        end
        @options[:on_load] ? @options[:on_load].call(value) : value
      end

      def __create(name, members)
        begin
          kind = Object.const_get(name)
        rescue NameError => e
          raise ArgumentError, "can't get const #{name}: #{e}"
        end
        is_creatable = kind.respond_to?(:json_creatable?) ? kind.json_creatable? : kind.respond_to?(:json_create)
        is_creatable ? kind.json_create(members) : members
      end

      def __too_deep = raise(NestingError, "nesting of #{@max_nesting + 1} is too deep")

      # As in CRuby's library, the first line break does not count, and one at the offset does.
      def __fail(message, offset)
        before = @source.byteslice(0, offset + 1).b
        line = [before.count("\n"), 1].max
        column = offset - (before.rindex("\n") || -1)
        rest = @source.byteslice(offset, 32).b
        token = rest[/\A[^\0\s]+/]
        shown = rest.empty? ? +"EOF" : token ? "'#{token}'" : rest[/\A[^\0]*/]
        message = message.sub(/%s\z/) { shown.force_encoding(Encoding::UTF_8).scrub("") }
        raise ParserError.new("#{message} at line #{line} column #{column}").__at(line, column)
      end
    end
  end

  Parser = Ext::Parser
end
