# frozen_string_literal: true

# How the core classes whose instances are plain objects are dumped and loaded. A class has one of these pairs:
# - `__marshal_fields` gives a Hash of fields, and `__marshal_restore` takes those that it knows out of one.
# - `__marshal_members` gives a Hash of members, and `__marshal_assign` takes their names and their values.
# - `marshal_dump` gives a value, and `__marshal_load` fills a blank instance from it.

class Range
  def __marshal_fields = { excl: __exclude_end?, begin: @begin, end: @end }

  def __marshal_restore(fields)
    __set_bounds(fields.delete(:begin), fields.delete(:end), fields.delete(:excl) ? true : false)
    __freeze if Primitive.same?(Primitive.class_of(self), Range)
  end
end

class Set
  def __marshal_fields
    members = Hash.new(false)
    members.compare_by_identity if compare_by_identity?
    each { |member| members[member] = true }
    { "@hash": members }
  end

  def __marshal_restore(fields)
    members = fields.delete(:@hash)
    raise ArgumentError, "dump format error (members of Set)" unless Hash === members

    compare_by_identity if members.compare_by_identity?
    merge(members.keys)
  end
end

class Exception
  def __marshal_fields
    message = FrozenError === self ? to_s : @message
    details = { cause: @cause, name: @name, args: @args, errno: @errno, status: @status, signo: @signo, key: @key,
                result: @result }
    details[:receiver] = @receiver if KeyError === self
    { mesg: message, bt: __backtrace, **details.compact }
  end

  def __marshal_restore(fields)
    @message, @backtrace, @cause, @name, @args, @errno, @status, @signo, @result =
      %i[mesg bt cause name args errno status signo result].map { |name| fields.delete(name) }
    @key = fields.delete(:key) if fields.key?(:key)
    @receiver = fields.delete(:receiver) if fields.key?(:receiver)
    fields.select! { |name, _| name.start_with?("@") }
  end
end

class Struct
  def __marshal_members = __class.__members.zip(__values).to_h
  def __marshal_assign(names, values) = __fill(Primitive.check_dumped_members(__class, names, values))
end

class Data
  def __marshal_members = __class.__members.zip(__values).to_h

  def __marshal_assign(names, values)
    __fill(Primitive.check_dumped_members(__class, names, values))
    __freeze
  end
end

def Primitive.check_dumped_members(type, names, values)
  members = type.__members
  raise TypeError, "struct #{type} not compatible (struct size differs)" unless names.size == members.size

  names.zip(members) do |name, member|
    raise TypeError, "struct #{type} not compatible (:#{name} for :#{member})" unless name == member
  end
  values
end

class Rational
  def __marshal_load(parts)
    numerator, denominator = Primitive.check_dumped_pair(parts, "rational")
    raise TypeError, "not an integer" unless Integer === numerator && Integer === denominator

    reduced = Rational(numerator, denominator)
    __fill(reduced.numerator, reduced.denominator)
  end
end

class Complex
  def __marshal_load(parts) = __fill(*Primitive.check_dumped_pair(parts, "complex"))
end

def Primitive.check_dumped_pair(parts, kind)
  Primitive.check_type(parts, Array)
  return parts if parts.size == 2

  raise ArgumentError, "marshaled #{kind} must have an array whose length is 2 but #{parts.size}"
end
