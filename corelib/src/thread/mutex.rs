//! Mutex and ConditionVariable. A mutex belongs to a fiber, and is released when the thread of that fiber ends.

use super::scheduler::scheduler;
use super::wait::{self, Waiters};
use super::{current, current_scheduler, interrupt, signal};
use crate::fiber::Fiber;
use truby_runtime::gc::Tracer;
use truby_runtime::unwind::ensure;
use truby_runtime::{Class, Cx, Field, Foreign, Gc, Result, Unwind, Value, builtin, primitive, raise, sym};

pub type Mutex = Gc<MutexData>;

pub struct MutexData {
    owner: Field<Option<Fiber>>,
    waiters: Waiters,
}

impl Foreign for MutexData {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(self.owner.get());
        self.waiters.trace(tracer);
    }
}

#[cold]
fn error(message: &str) -> Unwind {
    raise(builtin::THREAD_ERROR, message)
}

#[primitive("Thread::Mutex.__allocate")]
fn allocate(this: Class) -> Mutex {
    Gc::new(this, MutexData { owner: Field::new(None), waiters: Waiters::new() })
}

#[primitive("Thread::Mutex#locked?")]
fn is_locked(this: Mutex) -> bool {
    this.owner.get().is_some()
}

#[primitive("Thread::Mutex#owned?")]
fn is_owned(this: Mutex) -> bool {
    this.owner.get() == Some(scheduler().fiber.get())
}

#[primitive("Thread::Mutex#try_lock")]
fn try_lock(this: Mutex) -> bool {
    let is_free = !is_locked(this);
    if is_free {
        this.owner.set(this, Some(scheduler().fiber.get()));
        current().mutexes.push(this);
    }
    is_free
}

#[primitive("Thread::Mutex#lock", "Thread::Mutex#__lock")]
fn lock(cx: Cx, this: Mutex) -> Result<Mutex> {
    if signal::is_in_trap() && current() == scheduler().main.get() {
        return Err(error("can't be called from trap context"));
    }
    while !try_lock(this) {
        if is_owned(this) {
            return Err(error("deadlock; recursive locking"));
        } else if this.owner.get().is_some_and(|owner| owner.thread() == current()) && current_scheduler().is_none() {
            return Err(error("deadlock; lock already owned by another fiber belonging to the same thread"));
        }
        this.waiters.wait_until(cx, this.into(), None, || !is_locked(this))?;
    }
    Ok(this)
}

#[primitive("Thread::Mutex#unlock", "Thread::Mutex#__unlock")]
fn unlock(cx: Cx, this: Mutex) -> Result<Mutex> {
    if !is_owned(this) {
        let state = if is_locked(this) { "locked by another thread/fiber" } else { "not locked" };
        return Err(error(&format!("Attempt to unlock a mutex which is {state}")));
    }
    let held = current().mutexes;
    match held.as_slice().iter().rposition(|&other| other == this.into()) {
        Some(index) if index + 1 < held.len() => held.splice(index..index + 1, &[])?,
        _ => drop(held.pop()),
    }
    release(cx, this).map(|()| this)
}

pub fn abandon(mutex: Mutex) {
    mutex.owner.set(mutex, None);
}

pub fn release(cx: Cx, mutex: Mutex) -> Result<()> {
    abandon(mutex);
    mutex.waiters.wake_one(cx, mutex.into())
}

/// Sleeps without the lock, and has it again however the sleep ends. Answers whether something woke the thread.
#[primitive("Thread::Mutex#__sleep")]
fn sleep(cx: Cx, this: Mutex, timeout: Option<Option<f64>>) -> Result<bool> {
    unlock(cx, this)?;
    let sleep = || match current_scheduler() {
        Some(object) => cx.call(object, sym!("kernel_sleep"), &[timeout.flatten().into()]).map(|_| true),
        None => wait::sleep(cx, true, timeout),
    };
    ensure(sleep, || interrupt::shielded(|| lock(cx, this)).map(drop))
}

struct Condition(Waiters);

impl Foreign for Condition {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}

#[primitive("Thread::ConditionVariable.__allocate")]
fn allocate_condition(this: Class) -> Gc<Condition> {
    Gc::new(this, Condition(Waiters::new()))
}

#[primitive("Thread::ConditionVariable#wait")]
fn wait_for_signal(cx: Cx, this: Gc<Condition>, mutex: Value, timeout: Option<Value>) -> Result {
    this.0.join(cx, this.into(), || cx.call(mutex, sym!("sleep"), &[timeout.into()]))
}

#[primitive("Thread::ConditionVariable#signal")]
fn signal_one(cx: Cx, this: Gc<Condition>) -> Result<Gc<Condition>> {
    this.0.wake_one(cx, this.into()).map(|()| this)
}

#[primitive("Thread::ConditionVariable#broadcast")]
fn broadcast(cx: Cx, this: Gc<Condition>) -> Result<Gc<Condition>> {
    this.0.wake_all(cx, this.into()).map(|()| this)
}
