# Recursion with no frame in it still ends in SystemStackError.
class NE; alias == !=; end
begin; p NE.new != 1; rescue SystemStackError; p :ne; end
