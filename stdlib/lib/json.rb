# The JSON module: its entry points for parsing and generating, and its errors.
module JSON
  # The version of CRuby's library whose interface this is.
  VERSION = "2.18.0".freeze
  JSON_LOADED = true
  NaN = Float::NAN
  Infinity = Float::INFINITY
  MinusInfinity = -Infinity

  class JSONError < StandardError; end

  class ParserError < JSONError
    def line = @line
    def column = @column

    def __at(line, column)
      @line = line
      @column = column
      self
    end
  end

  class NestingError < ParserError; end

  class GeneratorError < JSONError
    def initialize(message, invalid_object = nil)
      super(message)
      @invalid_object = invalid_object
    end

    def invalid_object = @invalid_object
    def detailed_message(...) = @invalid_object.nil? ? super : "#{super}\nInvalid object: #{@invalid_object.inspect}"
  end

  # Text that is JSON already, and is written as it is.
  Fragment = Struct.new(:json) do
    def initialize(json)
      super(String.try_convert(json) || raise(TypeError, " no implicit conversion of #{json.class} into String"))
    end

    def to_json(_state = nil, *) = json
  end

  # A parser and a generator with their options. The block turns an object that JSON lacks into one that it has.
  class Coder
    def initialize(options = nil, &as_json)
      @options = { **options.to_h, strict: true, as_json: }
    end

    def dump(object, io = nil) = State.generate(object, @options, io)
    alias generate dump
    def load(source) = Parser.parse(source, @options)
    alias parse load
    def load_file(path) = load(File.read(path, encoding: Encoding::UTF_8))
  end

  class << self
    def [](object, options = nil) = object.respond_to?(:to_str) ? parse(object.to_str, options) : generate(object, options)
    def parser = Parser
    def generator = Ext::Generator
    def state = State
    def create_id = Thread.current[:"JSON.create_id"] || "json_class"
    def dump_default_options = @dump_default_options ||= { max_nesting: false, allow_nan: true }
    def load_default_options = @load_default_options ||= { allow_nan: true, allow_blank: true, create_additions: nil }

    def unsafe_load_default_options
      @unsafe_load_default_options ||= { max_nesting: false, allow_nan: true, allow_blank: true, create_additions: true }
    end

    def create_id=(name)
      Thread.current[:"JSON.create_id"] = name.dup.freeze
    end

    def dump_default_options=(options)
      @dump_default_options = options
    end

    def load_default_options=(options)
      @load_default_options = options
    end

    def __load(source, callback, options, defaults)
      return __load(source, nil, callback, defaults) if Hash === callback && !options

      options = defaults.merge(options.to_h)
      if source.respond_to?(:to_str) then source = source.to_str
      elsif source.respond_to?(:to_io) then source = source.to_io.read
      elsif source.respond_to?(:read) then source = source.read
      end
      source = "null" if options[:allow_blank] && (source.nil? || source == "")
      options[:on_load] = callback if callback
      parse(source, options)
    end
  end

  module_function

  def parse(source, options = nil) = Parser.parse(source, options)
  def parse!(source, options = nil) = parse(source, { max_nesting: false, allow_nan: true, **options.to_h })
  def load_file(path, options = nil) = parse(File.read(path, encoding: Encoding::UTF_8), options)
  def load_file!(path, options = nil) = parse!(File.read(path, encoding: Encoding::UTF_8), options)
  def load(source, callback = nil, options = nil) = JSON.__load(source, callback, options, JSON.load_default_options)

  def unsafe_load(source, callback = nil, options = nil)
    JSON.__load(source, callback, options, JSON.unsafe_load_default_options)
  end

  def generate(object, options = nil) = State.from_state(options).generate(object)
  def fast_generate(object, options = nil) = generate(object, { **options.to_h, max_nesting: false })

  def pretty_generate(object, options = nil)
    return options.generate(object) if State === options

    State.new({ indent: "  ", space: " ", object_nl: "\n", array_nl: "\n", **options.to_h }).generate(object)
  end

  # An IO, a limit of nesting and options may each be left out.
  def dump(object, *arguments)
    options = JSON.dump_default_options
    options = options.merge(arguments.pop) if Hash === arguments.last
    io = arguments.shift if arguments[0].respond_to?(:to_io) || arguments[0].respond_to?(:write)
    limit = arguments.compact.first
    State.generate(object, limit ? options.merge(max_nesting: limit) : options, io.respond_to?(:to_io) ? io.to_io : io)
  rescue NestingError
    raise ArgumentError, "exceed depth limit"
  end
end

module Kernel
  private

  def JSON(object, options = nil) = JSON[object, options]
  def j(*objects) = objects.each { |object| puts JSON.generate(object, allow_nan: true, max_nesting: false) } && nil
  def jj(*objects) = objects.each { |object| puts JSON.pretty_generate(object, allow_nan: true, max_nesting: false) } && nil
end

require "json/parser"
require "json/state"
