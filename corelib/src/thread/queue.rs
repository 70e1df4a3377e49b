//! The steps of Queue and SizedQueue that must be atomic. A Queue is a SizedQueue with no limit.

use super::wait::{self, Waiters};
use std::cell::Cell;
use truby_runtime::convert::Exact;
use truby_runtime::gc::Tracer;
use truby_runtime::{Array, Class, Cx, Foreign, Gc, Result, Value, builtin, class, primitive, raise};

type Queue = Gc<QueueData>;

struct QueueData {
    items: Array,
    limit: Cell<usize>,
    closed: Cell<bool>,
    consumers: Waiters,
    producers: Waiters,
}

impl Foreign for QueueData {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(self.items);
        self.consumers.trace(tracer);
        self.producers.trace(tracer);
    }
}

#[primitive("Thread::Queue.__allocate")]
fn allocate(this: Class) -> Queue {
    let (consumers, producers) = (Waiters::new(), Waiters::new());
    let (limit, closed) = (Cell::new(usize::MAX), Cell::new(false));
    Gc::new(this, QueueData { items: Array::empty(), limit, closed, consumers, producers })
}

#[primitive("Thread::Queue#__fill")]
fn fill(this: Queue, items: Exact<Array>) -> Result<()> {
    this.items.extend(items.0.as_slice())
}

/// Gives `nil` if the time is up.
#[primitive("Thread::Queue#__push")]
fn push(cx: Cx, this: Queue, item: Value, non_block: bool, timeout: Option<Option<f64>>) -> Result<Option<Queue>> {
    let is_ready = || this.items.len() < this.limit.get() || this.closed.get();
    if non_block && !is_ready() {
        return Err(raise(builtin::THREAD_ERROR, "queue full"));
    } else if !this.producers.wait_until(cx, this.into(), wait::deadline(timeout.flatten()), is_ready)? {
        return Ok(None);
    } else if this.closed.get() {
        return Err(raise(class!("ClosedQueueError"), "queue closed"));
    }
    this.items.push(item);
    this.consumers.wake_one(cx, this.into()).map(|()| Some(this))
}

#[primitive("Thread::Queue#__pop")]
fn pop(cx: Cx, this: Queue, non_block: bool, timeout: Option<Option<f64>>) -> Result<Option<Value>> {
    if non_block && this.items.is_empty() {
        return Err(raise(builtin::THREAD_ERROR, "queue empty"));
    }
    let is_ready = || !this.items.is_empty() || this.closed.get();
    this.consumers.wait_until(cx, this.into(), wait::deadline(timeout.flatten()), is_ready)?;
    let Some(item) = this.items.get(0) else { return Ok(None) };
    this.items.drop_front(1);
    this.producers.wake_one(cx, this.into()).map(|()| Some(item))
}

#[primitive("Thread::Queue#close")]
fn close(cx: Cx, this: Queue) -> Result<Queue> {
    this.closed.set(true);
    this.consumers.wake_all(cx, this.into())?;
    this.producers.wake_all(cx, this.into()).map(|()| this)
}

#[primitive("Thread::Queue#closed?")]
fn is_closed(this: Queue) -> bool {
    this.closed.get()
}

#[primitive("Thread::Queue#clear")]
fn clear(cx: Cx, this: Queue) -> Result<Queue> {
    this.items.truncate(0);
    this.producers.wake_all(cx, this.into()).map(|()| this)
}

#[primitive("Thread::Queue#length")]
fn length(this: Queue) -> usize {
    this.items.len()
}

#[primitive("Thread::Queue#empty?")]
fn is_empty(this: Queue) -> bool {
    this.items.is_empty()
}

#[primitive("Thread::Queue#num_waiting")]
fn num_waiting(this: Queue) -> usize {
    this.consumers.count() + this.producers.count()
}

#[primitive("Thread::SizedQueue#max")]
fn max(this: Queue) -> usize {
    this.limit.get()
}

#[primitive("Thread::SizedQueue#max=", "Thread::SizedQueue#__max=")]
fn set_max(cx: Cx, this: Queue, limit: i64) -> Result<i64> {
    if limit <= 0 {
        return Err(raise(builtin::ARGUMENT_ERROR, "queue size must be positive"));
    }
    this.limit.set(limit as usize);
    this.producers.wake_all(cx, this.into()).map(|()| limit)
}
