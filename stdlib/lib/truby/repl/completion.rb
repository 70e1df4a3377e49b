# What Tab offers at the prompt. It evaluates nothing but variables, constants and simple literals.
class Primitive::Repl::Completion
  KEYWORDS = %w[alias and begin break case class def defined? do else elsif end ensure false for if in module next nil
                not or redo rescue retry return self super then true undef unless until when while yield].freeze
  WORD = /(?:@@?|\$)?[[:word:]]*[?!]?\z/
  NAME = /(?<![[:word:].:@$])(?:[@$]?[[:alpha:]_][[:word:]]*|(?:::)?[A-Z]\w*(?:::[A-Z]\w*)*|\d+(?:\.\d+)?|:\w+)\z/

  def initialize(binding)
    @binding = binding
  end

  # The word that the text ends in, followed by what it may become. Where a line starts, Tab indents.
  def of(text)
    return ["", "  "] if text.match?(/^ *\z/)

    word = text[WORD]
    names = names_after(text.delete_suffix(word)).map(&:to_s)
    [word, *names.select { |name| name.start_with?(word) && name.match?(/\A[[:word:]@$]/) }.uniq.sort]
  rescue StandardError, ScriptError
    [""]
  end

  private

  def names_after(text)
    if text.end_with?("::")
      owner = value_of(text.delete_suffix("::"))
      owner.constants + owner.singleton_methods
    elsif text.end_with?(".") && !text.end_with?("..")
      value_of(text.chop.delete_suffix("&")).public_methods
    else
      main = @binding.receiver
      @binding.local_variables + main.instance_variables + main.methods + main.private_methods + Object.constants +
        global_variables + KEYWORDS
    end
  end

  def value_of(text)
    return "" if text.end_with?('"', "'")

    name = text[NAME] or raise NameError
    is_call = name.match?(/\A[[:lower:]_]/) && name != "self" && !@binding.local_variable_defined?(name)
    is_call ? raise(NameError) : @binding.eval(name)
  end
end
