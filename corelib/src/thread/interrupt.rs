//! What reaches a thread from outside: `Thread#raise`, `Thread#kill`, signals and the end of its turn.

use super::scheduler::scheduler;
use super::{Thread, current, signal, timer};
use truby_runtime::convert::Exact;
use truby_runtime::unwind::{Pending, ensure};
use truby_runtime::{Array, Block, Class, Cx, Result, Symbol, Value, builtin, primitive, safepoint, sym, vm};

pub fn install() {
    vm().safepoints.interrupt_handler.set(Some(at_poll));
}

fn at_poll(cx: Cx) -> Result<()> {
    let scheduler = scheduler();
    if signal::is_due() && current() != scheduler.main.get() {
        scheduler.wake(scheduler.main.get());
        scheduler.pass(cx);
    } else if timer::take_tick() {
        scheduler.tick(cx);
    }
    shielded(|| crate::object_space::finalizer::run_due(cx))?;
    deliver(cx, false).map(drop)
}

/// When the masks let an interrupt through: `immediate`, `on_blocking` or `never`.
fn timing(thread: Thread, interrupt: Value) -> Symbol {
    let class: Class = if interrupt.is_nil() { builtin::INTEGER.get() } else { interrupt.class() };
    let in_mask = |mask: Array| {
        let entry = |ancestor: Class| mask.as_slice().chunks(2).find(|entry| entry[0] == ancestor.into());
        class.ancestors().find_map(entry)?[1].cast()
    };
    thread.masks.as_slice().iter().rev().find_map(|mask| in_mask(mask.cast()?)).unwrap_or(sym!("immediate"))
}

/// Acts on what is due for the running thread. True means that Ruby code ran, so that anything may have changed.
pub fn deliver(cx: Cx, is_blocking: bool) -> Result<bool> {
    let (scheduler, thread) = (scheduler(), current());
    let is_main = thread == scheduler.main.get();
    if is_main && scheduler.is_deadlocked.take() {
        cx.call(thread.object.get(), sym!("%report_deadlock"), &[])?;
    }
    let ran_traps = is_main && signal::run_traps(cx)?;
    let is_due = |interrupt| match timing(thread, interrupt) {
        timing if timing == sym!("on_blocking") => is_blocking,
        timing => timing == sym!("immediate"),
    };
    let due = thread.interrupts.iter().enumerate().find(|&(_, interrupt)| !thread.shielded.get() && is_due(interrupt));
    let Some((index, interrupt)) = due else { return Ok(ran_traps) };
    if interrupt.is_nil() {
        return Err(die(thread));
    }
    thread.interrupts.splice(index..index + 1, &[])?;
    let raised = shielded(|| cx.call(interrupt, sym!("exception"), &[]));
    let exception = Some(raised?).filter(|raised| raised.is_a(builtin::EXCEPTION)).unwrap_or(interrupt);
    crate::exception::raise_exception(cx, exception).map(|_| true)
}

fn die(thread: Thread) -> truby_runtime::Unwind {
    thread.interrupts.truncate(0);
    thread.dying.set(true);
    Pending::Kill.start()
}

/// Runs `body` with `Thread#raise` and `Thread#kill` held back.
pub fn shielded<T>(body: impl FnOnce() -> T) -> T {
    let thread = current();
    let before = thread.shielded.replace(true);
    let result = body();
    thread.shielded.set(before);
    if !thread.interrupts.is_empty() {
        safepoint::interrupt();
    }
    result
}

pub fn send(thread: Thread, interrupt: Value) {
    if !thread.ended.get() {
        thread.interrupts.push(interrupt);
        scheduler().wake(thread);
    }
}

#[primitive("Primitive.raise_in_thread")]
fn raise_in(cx: Cx, thread: Thread, exception: Value) -> Result<()> {
    send(thread, exception);
    at_poll(cx)
}

#[primitive("Primitive.kill_thread")]
fn kill(thread: Thread) -> Result<()> {
    match thread.dying.get() {
        true => {}
        false if thread == current() => return Err(die(thread)),
        false => send(thread, Value::NIL),
    }
    Ok(())
}

/// The exceptions that wait to be raised in the thread, with `nil` for a kill.
#[primitive("Primitive.pending_interrupts")]
fn pending(thread: Thread) -> Array {
    thread.interrupts.iter().collect()
}

/// Yields under a mask: an Array of classes and their timings, in turn.
#[primitive("Primitive.mask_interrupts")]
fn mask(cx: Cx, mask: Exact<Array>, block: Block) -> Result {
    let (thread, block) = (current(), block.required()?);
    thread.masks.push(mask.0);
    let body = || deliver(cx, false).and_then(|_| cx.yield_to(block, &[Value::NIL]));
    ensure(body, || {
        thread.masks.pop();
        deliver(cx, false).map(drop)
    })
}
