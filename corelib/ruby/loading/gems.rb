# Starting RubyGems on demand: when a `require` misses everything else, or a program names `Gem` or calls `gem`.
# Once started, it wraps `Kernel#require` as it does in CRuby.
module Primitive::Gems
  @state = :waiting

  class << self
    def disable
      @state = :disabled
      Object.__send__(:remove_const, :Gem)
      Primitive.disable_did_you_mean
      Kernel.remove_method(:gem)
    end

    # RubyGems reports here however it came to be loaded. Its wrapper of `warn` counts on a frame for `bind_call`,
    # which truby has not, so the wrapper stays unloaded and `warn` skips the frames of RubyGems' `require` itself.
    def started
      wrapper = Primitive::Features.find("rubygems/core_ext/kernel_warn.rb")
      $LOADED_FEATURES << wrapper if wrapper
      @state = :started
    end

    def own?(path)
      return path.match?(%r{/gems/[^/]+-\d[^/]*/lib/}) unless @state == :started

      Gem.path.any? { |home| path.start_with?("#{home}/") }
    end

    # Whether this call loaded RubyGems.
    def start
      features = Primitive::Features
      return false unless @state == :waiting && features.find("rubygems.rb") && !features.loading_here?("rubygems.rb")

      features.require_feature("rubygems.rb")
      @state = :started
      true
    end

    # Puts a gem that has the feature on the load path, unless RubyGems is there to do that itself.
    def activate(feature) = start && Gem.try_activate(feature)
  end
end

def Primitive.disable_did_you_mean = Object.__send__(:remove_const, :DidYouMean)

# Whether this call loaded did_you_mean, which waits for the first error that it could add to.
def Primitive.load_did_you_mean(error)
  return false unless NameError === error || KeyError === error || LoadError === error ||
                      NoMatchingPatternKeyError === error
  return false unless Object.autoload?(:DidYouMean) && Primitive::Features.find("did_you_mean.rb")

  Primitive.require_feature("did_you_mean") && DidYouMean::Correctable === error
rescue StandardError, ScriptError
  false
end

module Kernel
  private

  def gem(name, *requirements)
    Primitive.require_feature("rubygems")
    gem(name, *requirements)
  end
end

# Programs count on RubyGems, and on what it loads.
Object.autoload(:Gem, "rubygems")
Object.autoload(:DidYouMean, "did_you_mean")
Object.autoload(:RbConfig, "rbconfig")
Object.autoload(:Monitor, "monitor")
Object.autoload(:MonitorMixin, "monitor")
