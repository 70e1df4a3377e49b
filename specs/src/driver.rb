# Runs one spec file under mspec and records what happens, for transcript.rs.
#
#   ruby -I mspec/lib driver.rb TRANSCRIPT SPEC_FILE [EXAMPLE_TEXT...]
#
# It asks little of the Ruby under test, and flushes every event, so that a crash loses none.

require "mspec/utils/script"
require "mspec"

class MSpecTranscript
  def initialize(path)
    @file = File.open(path, "wb")
    @pid = Process.pid
    @skips = 0
  end

  def load
    record "load", ""
  end

  def enter(description)
    record "enter", description
  end

  def leave
    record "leave", ""
  end

  def before(state)
    @skips = MSpec.skips.size
    record "before", state.description
  end

  def example(_state, _block)
    record "ran", ""
  end

  def after(_state)
    record "skip", "" if MSpec.skips.size > @skips
    record "after", ""
  end

  def exception(state)
    record "exception", state.description
    record "message", state.message
    backtrace = state.exception.backtrace
    backtrace.each { |line| record "frame", line } if backtrace
  rescue StandardError
    record "message", "#{state.exception.class}, whose message or backtrace raised"
  end

  def finish
    record "finish", ""
  end

  private

  # The text is written by itself because it may be in any encoding.
  def record(event, text)
    return unless Process.pid == @pid

    @file.write "#{event} #{text.bytesize}\n"
    @file.write text
    @file.flush
  end
end

transcript = MSpecTranscript.new(ARGV.shift)
[:load, :enter, :leave, :before, :example, :after, :exception, :finish].each do |event|
  MSpec.register event, transcript
end
MSpec.register_files [ARGV.shift]
MatchFilter.new(:include, ARGV.shift).register until ARGV.empty?
MSpec.process
