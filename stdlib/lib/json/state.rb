module JSON
  module Ext
    module Generator
      # The options of the generator, and the parts of its work that `src/json/generator.rs` leaves to Ruby.
      class State
        Primitive::JSON_DEFAULTS = {
          indent: "", space: "", space_before: "", object_nl: "", array_nl: "", as_json: false, allow_nan: false,
          ascii_only: false, max_nesting: 100, script_safe: false, strict: false, depth: 0, buffer_initial_length: 1024
        }.each_value(&:freeze).freeze

        def self.from_state(options) = State === options ? options : new(Hash === options ? options : nil)
        def self.generate(object, options, io) = new(options).generate(object, io)

        def initialize(options = nil)
          @options = Primitive::JSON_DEFAULTS.dup
          configure(options) if options
        end

        def initialize_copy(_other)
          @options = @options.dup
        end

        def configure(options)
          options.to_h.each { |name, value| self[name] = value }
          self
        end
        alias merge configure

        def to_h = @options.dup
        alias to_hash to_h
        def [](name) = @options[name.to_sym]

        def []=(name, value)
          Primitive.check_frozen(self)
          name = name.to_sym == :escape_slash ? :script_safe : name.to_sym
          @options[name] =
            case Primitive::JSON_DEFAULTS[name]
            when String then Primitive.to_str(value || "")
            when Integer then Primitive.to_long(value || 0)
            else value || false
            end
        end

        Primitive::JSON_DEFAULTS.each_key do |name|
          define_method(name) { @options[name] }
          define_method(:"#{name}=") { |value| self[name] = value }
        end
        alias allow_nan? allow_nan
        alias ascii_only? ascii_only
        alias script_safe? script_safe
        alias strict? strict
        def check_circular? = @options[:max_nesting] != 0

        def generate(object, io = nil)
          text = (frozen? ? dup : self).__write(object, false)
          io&.write(text)
          io || text
        end

        def __write(object, is_plain)
          options = @options
          layout = [options[:indent], "#{options[:space_before]}:#{options[:space]}", options[:object_nl], options[:array_nl]]
          flags = (options[:ascii_only] ? 1 : 0) | (options[:script_safe] ? 2 : 0)
          Primitive.generate_json(self, object, is_plain, layout, [flags, options[:depth], options[:max_nesting]])
        end

        def __too_deep
          raise NestingError, "nesting of #{@options[:max_nesting]} is too deep. Did you try to serialize objects with circular references?"
        end

        def __refuse(object) = raise(GeneratorError.new("#{Float === object ? object : object.class} not allowed in JSON", object))

        def __utf8(string, _depth)
          relabeled = string.dup.force_encoding(Encoding::UTF_8)
          return relabeled if string.encoding == Encoding::BINARY && relabeled.valid_encoding?

          text = string.encode(Encoding::UTF_8)
          text.valid_encoding? ? text : raise(GeneratorError.new("source sequence is illegal/malformed utf-8", string))
        rescue EncodingError => e
          raise GeneratorError.new(e.message, string)
        end

        def __key(key, _depth)
          if @options[:strict] && !(String === key)
            key = @options[:as_json].call(key, true) if @options[:as_json]
            raise GeneratorError.new("#{key} not allowed as object key in JSON", key) unless String === key || Symbol === key
          end
          key.to_s
        end

        def __other(object, depth)
          outer = @options[:depth]
          @options[:depth] = depth
          return object.to_s if Integer === object || (Float === object && @options[:allow_nan])
          return object.json if Fragment === object
          return __strictly(object) if @options[:strict] || Float === object

          object.respond_to?(:to_json) ? object.to_json(self) : __write(object.to_s, true)
        ensure
          @options[:depth] = outer
        end

        def __strictly(object)
          return __write(object.name, true) if Symbol === object

          __refuse(object) unless @options[:strict] && @options[:as_json]
          case (native = @options[:as_json].call(object, false))
          when Float then native.finite? ? __write(native, true) : __refuse(native)
          when Hash, Array, String, Symbol, Integer, true, false, nil, Fragment then __write(native, true)
          else __refuse(native)
          end
        end
      end

      # Modules, so that a class's own `to_json` can call `super`.
      module GeneratorMethods
        module Object
          def to_json(state = nil, *) = State.from_state(state).__write(to_s, true)
        end
        ::Object.include(Object)

        [::Hash, ::Array, ::String, ::Integer, ::Float, ::TrueClass, ::FalseClass, ::NilClass].each do |core|
          methods = Module.new do
            def to_json(state = nil, *) = State.from_state(state).__write(self, true)
          end
          core.include(const_set(core.name, methods))
        end
      end
    end
  end

  State = Ext::Generator::State
end
