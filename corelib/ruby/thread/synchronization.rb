# Mutex, ConditionVariable, Queue and SizedQueue. Their atomic steps are in Rust.
class ClosedQueueError < StopIteration
end

class Thread
  class Mutex
    def synchronize
      raise ThreadError, "must be called with a block" unless block_given?

      __lock
      begin
        yield
      ensure
        __unlock
      end
    end

    def sleep(duration = nil)
      duration = Primitive.to_interval(duration) unless duration.nil?
      woken = nil
      seconds = Primitive.whole_seconds_of { woken = __sleep(duration) }
      seconds if woken
    end
  end

  class ConditionVariable
    def marshal_dump = raise(TypeError, "can't dump #{self.class}")
  end

  class Queue
    def initialize(items = (absent = true))
      __fill(Primitive.convert(items, Array, :to_a)) unless absent
    end

    def push(item) = __push(item, false)
    alias << push
    alias enq push

    def pop(non_block = false, timeout: nil) = __pop(non_block, timeout.nil? ? nil : __timeout(timeout, non_block))
    alias shift pop
    alias deq pop
    alias size length

    def freeze = raise(TypeError, "cannot freeze #{inspect}")
    def marshal_dump = raise(TypeError, "can't dump #{self.class}")

    def __timeout(timeout, non_block)
      raise ArgumentError, "can't set a timeout if non_block is enabled" if non_block

      Primitive.to_timeout(timeout)
    end
  end

  class SizedQueue < Queue
    def initialize(max) # rubocop:disable Lint/MissingSuper
      self.__max = max
    end

    def push(item, non_block = false, timeout: nil)
      __push(item, non_block, timeout.nil? ? nil : __timeout(timeout, non_block))
    end
    alias << push
    alias enq push
  end
end

Mutex = Thread::Mutex
ConditionVariable = Thread::ConditionVariable
Queue = Thread::Queue
SizedQueue = Thread::SizedQueue
