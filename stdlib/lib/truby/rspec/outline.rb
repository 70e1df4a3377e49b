# A file as a tree and as tokens, in Ripper's shapes as far as RSpec looks at them. It looks at where the words and
# literals of an expression are, at which calls form a chain, and at which brackets, heredocs and `do`s are open.
class Primitive::RSpecOutline
  Part = Struct.new(:kind, :place, :marks, :children)

  # Outside literals and comments, this is all there is to tell apart.
  TOKEN = /[ \t]+|[@$]*[\w\x80-\xff]+[?!]?|\|\||[=!<>]=+|=[~>]|./mn
  TYPES = {
    "(" => :on_lparen, ")" => :on_rparen, "[" => :on_lbracket, "]" => :on_rbracket, "{" => :on_lbrace,
    "}" => :on_rbrace, "|" => :on_op, "=" => :on_op, "def" => :on_kw, "do" => :on_kw, "end" => :on_kw
  }.freeze

  def initialize(text)
    @text = text
    @bytes = text.b
    @line_starts = @bytes.lines.each_with_object([0]) { |line, starts| starts << (starts.last + line.size) }
    @known = {}
    rows = Primitive.syntax_outline(text) or raise SyntaxError
    open = []
    rows.each do |kind, depth, place, marks|
      note_tokens(part = Part.new(kind, place, marks, []))
      next if kind == :comment

      open[depth - 1].children << part if depth > 0
      open[depth] = part
    end
    @program = open[0]
  end

  def tree = [:program, node(@program)]

  def tokens
    list = []
    start = 0
    while start < @bytes.size
      finish, type = @known[start]
      unless finish
        word = @bytes.match(TOKEN, start)[0]
        finish = start + word.size
        type = word.start_with?(" ", "\t") ? :on_sp : TYPES.fetch(word, :on_other)
      end
      list << [position(start), type, slice([start, finish])]
      start = finish
    end
    list
  end

  private

  def slice((start, finish)) = @text.byteslice(start, finish - start)

  def position(offset)
    line = @line_starts.bsearch_index { |start| start > offset } || @line_starts.size
    [line, offset - @line_starts[line - 1]]
  end

  def name?(place) = place && slice(place).b.match?(/\A[\w\x80-\xff]/n)

  def note(place, type = :on_other)
    @known[place[0]] ||= [place[1], type] if place && place[1] > place[0]
  end

  # Records the tokens that `TOKEN` would misread.
  def note_tokens(part)
    opening, closing, content = part.marks
    case part.kind
    when :comment then note(part.place)
    when :call then note(part.marks[1]) if name?(part.marks[1])
    when :lambda then note(opening) if slice(opening) == "{"
    when :array then [opening, closing].each { |place| note(place) } if opening && slice(opening) != "["
    when :text, :interpolated
      is_heredoc = opening && slice(opening).start_with?("<<")
      note(opening, is_heredoc ? :on_heredoc_beg : :on_other)
      note(closing, is_heredoc ? :on_heredoc_end : :on_other)
      note(content)
    end
  end

  def leaf(place, type = :@word) = ([type, slice(place), position(place[0])] if place && place[1] > place[0])

  def nodes(parts) = parts.map { |part| node(part) }

  def node(part)
    case part.kind
    when :call then call(part)
    when :number then leaf(part.place)
    when :word then [:word, leaf(part.place)]
    when :text then [:literal, leaf(part.marks[2])]
    when :named then [:named, leaf(part.marks[0]), *nodes(part.children)]
    when :block then block(part)
    else [part.kind, *nodes(part.children)]
    end
  end

  # RSpec takes the last child for the body.
  def block(part)
    parameters, body = part.children.partition { |child| child.kind == :block_parameters }
    [:block, *nodes(parameters), [:body, *nodes(body)]]
  end

  def call(part)
    dot, message, opening = part.marks
    arguments = part.children.dup
    attached = arguments.pop if arguments.last&.kind == :block
    receiver = node(arguments.shift) if dot || (message && arguments[0] && arguments[0].place[0] < message[0])
    inner = call_without_block(receiver, dot, message, opening, nodes(arguments))
    attached ? [:method_add_block, inner, node(attached)] : inner
  end

  def call_without_block(receiver, dot, message, opening, arguments)
    return [:operator, receiver, *arguments] unless dot || name?(message)

    head = [receiver, leaf(dot), leaf(message, :@ident)]
    return [:method_add_arg, [:call, *head], [:arguments, *arguments]] if opening
    return [:call, *head] if arguments.empty?

    [receiver ? :command_call : :command, *head, [:arguments, *arguments]]
  end
end
