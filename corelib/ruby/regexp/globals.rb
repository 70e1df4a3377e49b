# frozen_string_literal: true

# The parser reads these variables straight from the frame. Their aliases come here.

Primitive.hook_global(:$~, proc { Primitive.last_match }, proc { |match| Primitive.set_last_match(match) && nil })

def Primitive.hook_back_reference(name)
  Primitive.hook_global(name, proc { Primitive.back_reference(Primitive.last_match, name) }, proc do |_, used|
    Primitive.refuse_assignment(used)
  end)
end

Primitive.hook_back_reference(:$&)
Primitive.hook_back_reference(:$`)
Primitive.hook_back_reference(:$')
Primitive.hook_back_reference(:$+)
