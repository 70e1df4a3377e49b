# What tests can ask about the compiler. The methods are primitives of the `truby` binary.
module Truby
end
