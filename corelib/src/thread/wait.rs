//! Waiting: for a time, for descriptors, and in line for something that another fiber will hand over.

use super::scheduler::{Wait, scheduler};
use super::{current, current_scheduler, interrupt, scheduler_of, signal, wake_up};
use crate::fiber::Fiber;
use std::cell::Cell;
use std::time::{Duration, Instant};
use truby_runtime::convert::Exact;
use truby_runtime::gc::Tracer;
use truby_runtime::unwind::ensure;
use truby_runtime::{Array, Cx, Result, Value, primitive, sym};

/// Longer than any process lives, and short enough for the clock.
const LONGEST_SECONDS: f64 = 1e10;

pub fn deadline(seconds: Option<f64>) -> Option<Instant> {
    let duration = |seconds: f64| Duration::try_from_secs_f64(seconds.min(LONGEST_SECONDS)).unwrap_or_default();
    seconds.map(|seconds| Instant::now() + duration(seconds))
}

fn has_passed(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| deadline <= Instant::now())
}

/// Waits, perhaps not until what the caller waits for: it must check that.
fn park(cx: Cx, wait: Wait) -> Result<()> {
    if !interrupt::deliver(cx, true)? {
        scheduler().wait(cx, wait);
        interrupt::deliver(cx, true)?;
    }
    Ok(())
}

/// Waits for another fiber on behalf of `blocker`, through the fiber scheduler if there is one.
fn block(cx: Cx, blocker: Value, deadline: Option<Instant>) -> Result<()> {
    let Some(object) = current_scheduler() else {
        return park(cx, Wait { deadline, needs_thread: deadline.is_none(), ..Wait::default() });
    };
    let timeout = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()).as_secs_f64());
    cx.call(object, sym!("block"), &[blocker, timeout.into()]).map(drop)
}

/// Sleeps, and answers whether something woke the thread before the time was up. With neither a timeout nor
/// `needs_thread`, the sleep is not part of a deadlock.
#[primitive("Primitive.sleep_thread")]
pub fn sleep(cx: Cx, needs_thread: bool, timeout: Option<Option<f64>>) -> Result<bool> {
    let (thread, deadline) = (current(), deadline(timeout.flatten()));
    thread.woken.set(false);
    loop {
        park(cx, Wait { deadline, needs_thread: needs_thread && deadline.is_none(), ..Wait::default() })?;
        if thread.woken.get() || has_passed(deadline) {
            return Ok(thread.woken.get());
        }
    }
}

/// Fibers in the order in which they began to wait.
pub struct Waiters {
    line: Array,
    /// Those that have been woken count until they run.
    count: Cell<usize>,
}

impl Waiters {
    pub fn new() -> Waiters {
        Waiters { line: Array::empty(), count: Cell::new(0) }
    }

    pub fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(self.line);
    }

    pub fn count(&self) -> usize {
        self.count.get()
    }

    /// Keeps the running fiber in line while `body` waits.
    pub fn join<T>(&self, cx: Cx, blocker: Value, body: impl FnOnce() -> Result<T>) -> Result<T> {
        let fiber: Value = scheduler().fiber.get().into();
        self.line.push(fiber);
        self.count.update(|count| count + 1);
        let result = body();
        let failed = result.is_err();
        ensure(
            || result,
            || {
                self.count.update(|count| count - 1);
                match self.line.iter().position(|other| other == fiber) {
                    Some(index) => self.line.splice(index..index + 1, &[]),
                    // It was this fiber's turn, which must not be lost.
                    None if failed => self.wake_one(cx, blocker),
                    None => Ok(()),
                }
            },
        )
    }

    /// Waits until `is_ready` holds, and answers whether that was in time. No Ruby code runs after the last check.
    #[inline]
    pub fn wait_until(
        &self,
        cx: Cx,
        blocker: Value,
        deadline: Option<Instant>,
        is_ready: impl Fn() -> bool,
    ) -> Result<bool> {
        while !is_ready() {
            if has_passed(deadline) {
                return Ok(false);
            }
            self.join(cx, blocker, || block(cx, blocker, deadline))?;
        }
        Ok(true)
    }

    #[inline]
    pub fn wake_one(&self, cx: Cx, blocker: Value) -> Result<()> {
        while let Some(fiber) = self.line.get(0).and_then(Value::cast::<Fiber>) {
            self.line.drop_front(1);
            match scheduler_of(fiber) {
                _ if fiber.thread().ended.get() => continue,
                Some(object) => drop(cx.call(object, sym!("unblock"), &[blocker, fiber.into()])?),
                None => wake_up(fiber.thread()),
            }
            break;
        }
        Ok(())
    }

    pub fn wake_all(&self, cx: Cx, blocker: Value) -> Result<()> {
        (0..self.line.len()).try_for_each(|_| self.wake_one(cx, blocker))
    }
}

fn descriptor(fd: i64, events: i16) -> libc::pollfd {
    libc::pollfd { fd: fd as libc::c_int, events, revents: 0 }
}

/// Waits until one of `descriptors` has an event, and answers whether that was in time.
fn wait_for_events(cx: Cx, descriptors: &mut [libc::pollfd], timeout: Option<f64>) -> Result<bool> {
    let deadline = deadline(timeout);
    loop {
        signal::poll(descriptors, Some(Duration::ZERO));
        let is_ready = descriptors.iter().any(|descriptor| descriptor.revents != 0);
        if is_ready || has_passed(deadline) {
            return Ok(is_ready);
        }
        park(cx, Wait { deadline, descriptors: descriptors.to_vec(), needs_thread: false })?;
    }
}

/// The events, of those that it asks for, that a descriptor has. An error or a hang-up is for the next call to find.
fn events_of(descriptor: &libc::pollfd) -> i16 {
    let is_broken = descriptor.revents & (libc::POLLERR | libc::POLLHUP | libc::POLLNVAL) != 0;
    descriptor.events & (descriptor.revents | if is_broken { libc::POLLIN | libc::POLLOUT } else { 0 })
}

/// Waits for `events`, a sum of `IO::READABLE` and its like. Gives those that happened, or `nil` if the time is up.
#[primitive("Primitive.wait_io")]
fn wait_io(cx: Cx, fd: i64, events: i64, timeout: Option<Option<f64>>) -> Result<Option<i64>> {
    let mut descriptors = [descriptor(fd, events as i16)];
    let is_ready = wait_for_events(cx, &mut descriptors, timeout.flatten())?;
    Ok(is_ready.then(|| events_of(&descriptors[0]).into()))
}

/// Waits as `select` does. Gives three Arrays of the descriptors that are ready, or `nil` if the time is up.
#[primitive("Primitive.wait_fds")]
fn wait_fds(
    cx: Cx,
    reads: Exact<Array>,
    writes: Exact<Array>,
    errors: Exact<Array>,
    timeout: Option<Option<f64>>,
) -> Result<Option<Array>> {
    let kinds = [(reads.0, libc::POLLIN), (writes.0, libc::POLLOUT), (errors.0, libc::POLLPRI)];
    let of_kind =
        |(fds, events): (Array, i16)| fds.iter().filter_map(Value::as_fixnum).map(move |fd| descriptor(fd, events));
    let mut descriptors: Vec<_> = kinds.into_iter().flat_map(of_kind).collect();
    let is_ready = wait_for_events(cx, &mut descriptors, timeout.flatten())?;
    let ready = |(_, events): (Array, i16)| -> Array {
        descriptors.iter().filter(|entry| events_of(entry) == events).map(|entry| i64::from(entry.fd)).collect()
    };
    Ok(is_ready.then(|| kinds.into_iter().map(ready).collect()))
}
