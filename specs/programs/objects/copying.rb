# What dup and clone carry over, for objects and for classes.
class Account
  LIMIT = 10
  attr_accessor :entries

  def self.bank = :first
  def initialize = @entries = []
  def limit = LIMIT

  def initialize_copy(other)
    super
    @entries = other.entries.dup
  end
end

account = Account.new
def account.special = true
account.freeze
p [account.dup, account.clone, account.clone(freeze: false)].map { |copy| [copy.frozen?, copy.respond_to?(:special)] }
p account.dup.entries.equal?(account.entries)

Copy = Account.dup
Copy.send(:remove_const, :LIMIT)
Copy::LIMIT = 20
p Copy.bank, Copy.new.limit, Account.new.limit, Copy.instance_method(:limit).owner

adder = 1.method(:+)
p adder.dup.call(2), adder.clone == adder, adder.unbind.dup.bind_call(5, 6)
double = ->(number) { number * 2 }
p double.dup.call(4), double.dup.lambda?, double.dup == double
