class Formula < Pathname
  def shout = @path.upcase
end

path = Formula.new("lib/a.rb")
p path.shout, path.dirname.shout, path.instance_variables
p Marshal.dump(Pathname("a/b")), Marshal.load(Marshal.dump(path)) == path
