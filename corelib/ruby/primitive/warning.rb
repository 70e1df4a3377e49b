# Warnings of the core library. Each gets the place where the program is, and goes through Warning.warn.

def Primitive.warn(message, category = nil)
  return if Primitive.same?($VERBOSE, nil)

  Primitive.emit_warning("#{Primitive.warning_prefix}#{message}\n", category)
end

def Primitive.warn_verbose(message)
  Primitive.warn(message) if $VERBOSE
end

def Primitive.warn_deprecated(message) = Primitive.warn(message, :deprecated)

# Hands finished text to Warning.warn, unless its category is off.
def Primitive.emit_warning(text, category = nil)
  return if category && !Warning.__enabled?(category)

  Primitive.method_arity(Warning, :warn) == 1 ? Warning.warn(text) : Warning.warn(text, category: category)
  nil
end
