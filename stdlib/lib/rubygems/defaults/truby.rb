# RubyGems loads this file, by the engine's name, as it starts.
module Gem
  # CRuby loads this with RubyGems, and its standard library counts on that.
  autoload :BUNDLED_GEMS, "bundled_gems"

  class << self
    # It names folders of gems, and truby uses those of CRuby.
    remove_method :ruby_engine
    def ruby_engine = "ruby"

    # Gems were chosen for that CRuby's release.
    remove_method :ruby_version
    def ruby_version = @ruby_version ||= Version.new(Primitive::Installation.current&.version || RUBY_VERSION)
  end
end

# RubyGems puts each gem just before these, and so after the folders of `-I`.
$LOAD_PATH.concat(Primitive::Installation.current.folders - $LOAD_PATH) if Primitive::Installation.current

# RubyGems is about to define the real one.
Kernel.remove_method(:gem) if Kernel.private_method_defined?(:gem)
Primitive::Gems.started
