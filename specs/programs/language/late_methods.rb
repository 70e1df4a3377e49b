# A required file's methods are translated when first needed, and mean what they would have meant at once.
require_relative "late_methods/frozen"
require_relative "late_methods/library"

GC.start
library = Library.new
p Frozen.text.frozen?, Frozen.text.encoding, library.text.frozen?, before_using, after_using
p library.heredoc, library.interrupted, library.inner_heredoc, Library::LOCAL.single
p library.outer, Library.instance_method(:inner).owner, Library::PAIR.map(&:own)
p library.method(:same) == library.method(:fail), library.method(:fail).parameters, library.method(:fail).source_location[1]
p library.first, library.replaced, library.send(:hidden), library.respond_to?(:hidden)

copy = Library.dup
copy.send(:remove_const, :NAME)
copy.const_set(:NAME, :copy)
p copy.new.inner_heredoc

begin
  library.same
rescue RuntimeError => e
  p e.message, e.backtrace_locations[0].label, e.backtrace_locations[0].lineno
end
