# RSpec assumes Ripper on every engine that it does not know. Without it, a report quotes one line of the failing code.
module RSpec::Support::RubyFeatures
  if respond_to?(:ripper_supported?)
    singleton_class.remove_method(:ripper_supported?)
    def self.ripper_supported? = false
  end
end
