# Recursion through method_missing and send still ends in SystemStackError.
class MM; alias method_missing send; end
begin; MM.new.zork; rescue SystemStackError; p :mm; end
