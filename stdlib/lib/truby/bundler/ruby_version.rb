# A Gemfile's `ruby` line and the lockfile speak of the CRuby whose gems these are, so both Rubies can share them.
class << Bundler::RubyVersion
  remove_method :system
  def system = @system ||= new(Gem.ruby_version.to_s, RUBY_PATCHLEVEL.to_s, "ruby", Gem.ruby_version.to_s)
end
