# The text of `full_message` and of an uncaught exception.
class Primitive::Report
  BOLD = "\e[1m"
  UNDERLINE = "\e[1;4m"
  RESET = "\e[m"

  def initialize(highlight, options = {})
    @highlight = Primitive.to_flag(highlight, :highlight)
    @options = options
  end

  # The message with the name of the class after its first line.
  def describe(error, message)
    type = Primitive.class_of(error)
    name = type.to_s
    return underline(RuntimeError.equal?(type) ? "unhandled exception" : name) if message.nil? || message.empty?

    name = nil if name.start_with?("#")
    cut = message.b.index("\n")
    return "#{message} (#{name})" if name && !cut && !@highlight

    cut ||= message.bytesize
    first = message.byteslice(0, cut)
    rest = message.byteslice(cut, message.bytesize)
    rest = "" if name && rest == "\n"
    return name ? "#{first} (#{name})#{rest}" : message unless @highlight

    first = name ? "#{BOLD}#{first} (#{underline(name)}#{BOLD})#{RESET}" : "#{BOLD}#{first}#{RESET}"
    first + rest.split("\n", -1).map { |line| line.empty? ? line : "#{BOLD}#{line}#{RESET}" }.join("\n")
  end

  def innermost_first(error)
    parts = with_causes(error).map do |link|
      lines = backtrace_of(link)
      headline(link, lines) + callers(link, lines) { |line| "\tfrom #{line}\n" }.join
    end
    join(parts)
  end

  def innermost_last(error)
    parts = with_causes(error).reverse.map do |link|
      lines = backtrace_of(link)
      width = (lines.size - 1).to_s.size
      callers(link, lines) { |line, depth| "\t#{depth.to_s.rjust(width)}: from #{line}\n" }.reverse.join + headline(link, lines)
    end
    join(["#{@highlight ? "#{BOLD}Traceback#{RESET}" : 'Traceback'} (most recent call last):\n", *parts])
  end

  private

  def underline(text) = @highlight ? "#{UNDERLINE}#{text}#{RESET}" : text

  def join(parts)
    parts.join
  rescue EncodingError
    parts.map(&:b).join
  end

  def with_causes(error)
    chain = [error]
    seen = {}.compare_by_identity
    while (seen[error] = true) && Exception === (error = error.cause) && !seen.key?(error)
      chain << error unless SystemExit === error
    end
    chain
  end

  def backtrace_of(error)
    Array.try_convert(error.backtrace) || []
  rescue StandardError
    []
  end

  def headline(error, lines)
    place = lines[0] || Primitive.backtrace_lines(Primitive.capture_backtrace(1))[0] || $0
    text = details(error) || underline(Primitive.class_of(error).to_s)
    join([place.to_s, ": ", text, "\n"])
  end

  def details(error)
    return unless Primitive.responds?(error, :detailed_message)

    String.try_convert(error.detailed_message(**@options, highlight: @highlight))
  rescue StandardError
    nil
  end

  def callers(error, lines)
    shown = (1...lines.size).map { |depth| yield lines[depth], depth }
    limit = Primitive.backtrace_limit
    if SystemStackError === error && lines.size > 18
      shown[8...-4] = "\t ... #{shown.size - 12} levels...\n"
    elsif limit && limit >= 0 && shown.size > limit + 1
      shown[limit..] = "\t ... #{shown.size - limit} levels...\n"
    end
    shown
  end
end
