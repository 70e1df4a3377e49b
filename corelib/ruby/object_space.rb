# Walks and counts live objects, and keeps finalizers. A finalizer job is an object's id, then what to call.
module ObjectSpace
  module_function

  def each_object(kind = BasicObject, &)
    return to_enum(:each_object, kind) unless block_given?
    raise TypeError, "class or module required" unless Module === kind

    Primitive.live_instances(kind).each(&).size
  end

  def garbage_collect(full_mark: true, **) = Primitive.collect_garbage(full_mark)

  def count_objects(counts = {})
    raise TypeError, "non-hash given" unless Hash === counts

    objects = Primitive.live_instances(BasicObject)
    counts.transform_values! { 0 }.merge!(TOTAL: objects.size, FREE: 0)
    kinds = { T_CLASS: Class, T_MODULE: Module, T_STRING: String, T_ARRAY: Array, T_HASH: Hash, T_REGEXP: Regexp }
    counts.merge!(objects.map { |object| kinds.find { |_, kind| kind === object }&.first || :T_OBJECT }.tally)
  end

  def _id2ref(id)
    Primitive.warn_deprecated("ObjectSpace._id2ref is deprecated and will be removed in the future")
    id = Primitive.to_long(id)
    return id >> 1 if id.odd?

    [nil, true, false].each { |value| return value if value.__id__ == id }
    Primitive.object_with_id(id) || Symbol.all_symbols.find { |symbol| symbol.__id__ == id } ||
      raise(RangeError, "#{id.to_s.inspect} is not id value")
  end

  def define_finalizer(object, finalizer = (absent = true), &block)
    finalizer = Primitive.required_block(block) if absent
    Primitive.check_finalizer(object, finalizer)
    job = Primitive.finalizer_job(object)
    [0, job.drop(1).find { |known| known == finalizer } || job.push(finalizer).last]
  end

  def undefine_finalizer(object)
    Primitive.check_frozen(object)
    Primitive.cancel_finalizers(object)
    object
  end
end

# Whether the collector can ever find `object` dead.
def Primitive.mortal?(object)
  case object
  when nil, true, false, Symbol, Float then false
  when Integer then object.bit_length > 62
  else true
  end
end

def Primitive.check_finalizer(object, finalizer)
  raise ArgumentError, "cannot define finalizer for #{Primitive.class_of(object)}" unless Primitive.mortal?(object)

  Primitive.check_frozen(object)
  unless Primitive.responds?(finalizer, :call, true)
    raise ArgumentError, "wrong type argument #{Primitive.class_of(finalizer)} (should be callable)"
  end

  receiver = Proc === finalizer ? finalizer.__receiver : Method === finalizer ? finalizer.receiver : finalizer
  Primitive.warn("finalizer references object to be finalized") if Primitive.same?(receiver, object)
end

def Primitive.finalize(job)
  job.drop(1).each do |finalizer|
    finalizer.__send__(:call, job[0])
  rescue Exception => e # rubocop:disable Lint/RescueException
    next if Primitive.same?($VERBOSE, nil)

    Primitive.warn("Exception in finalizer #{Primitive.inspect(finalizer)}")
    $stderr.write(e.full_message) unless SystemExit === e
  end
end
