# What `Psych::Parser` and `Psych::Handler` need in order to work without Psych's own Ruby. It is all inherited, so
# that Ruby replaces it without a clash whenever it loads.
module Psych
  module Primitive::PsychHandler
    def start_stream(_encoding) = nil
    def end_stream = nil
    def start_document(_version, _tag_directives, _implicit) = nil
    def end_document(_implicit) = nil
    def start_sequence(_anchor, _tag, _implicit, _style) = nil
    def end_sequence = nil
    def start_mapping(_anchor, _tag, _implicit, _style) = nil
    def end_mapping = nil
    def scalar(_value, _anchor, _tag, _plain, _quoted, _style) = nil
    def alias(_anchor) = nil
    def empty = nil
    def event_location(_start_line, _start_column, _end_line, _end_column) = nil
    def streaming? = false
  end

  module Primitive::PsychParser
    Mark = Struct.new(:index, :line, :column)

    attr_accessor :handler

    def initialize(handler = Handler.new)
      self.handler = handler
    end

    def parse(yaml, path = yaml.respond_to?(:path) ? yaml.path : "<unknown>") = _native_parse(handler, yaml, path)
  end

  class Handler
    include Primitive::PsychHandler
  end

  class Parser
    include Primitive::PsychParser
  end
end
