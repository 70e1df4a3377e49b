# The methods of this library are part of IO itself. Programs still require it.
