# The core library's hidden methods and fields are shown as `%name`, but no name that a program makes reaches them.
def attempt
  p yield
rescue NameError, ArgumentError => error
  p error.class
end

attempt { [1, 2].send(:"%reset", 5) }
attempt { [1, 2].send("%reset", 5) }
attempt { [1, 2].__reset(5) }
attempt { [1, 2].respond_to?(:"%reset", true) }
attempt { Array.instance_method(:"%reset") }
attempt { [[1]].each(&:"%copy") }
attempt { (1..2).instance_variable_get(:"%begin") }
attempt { (1..2).instance_variable_get(:@begin) }
attempt { proc { it && binding.local_variable_get(:"%it") }.call(1) }
attempt { Marshal.load("\4\bo:\16Exception\6:\r%messagei\6").message }

# Such names are ordinary ones.
Array.define_method(:"%copy") { :mine }
p [1].send(:"%copy"), [1, 2].combination(1).to_a
p Array.instance_methods(false).grep(/%/), Symbol.all_symbols.include?(:"%copy")
Array.remove_method(:"%copy")
p [1, 2].combination(2).to_a, Marshal.load(Marshal.dump(:"%copy")).encoding
