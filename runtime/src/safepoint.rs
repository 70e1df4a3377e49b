//! The poll. One word, compared with the stack pointer at entries and loop back edges, serves the stack check, the
//! collector, and whatever else must wait until the program can be stopped.

use crate::backtrace::{Location, Subject};
use crate::frame;
use crate::{Cx, Result, gc, stack, vm};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};

/// Runs Ruby code between two steps of the program: signal traps, other threads, finalizers.
pub type InterruptHandler = fn(Cx) -> Result<()>;

#[derive(Default)]
pub struct Safepoints {
    /// Work that runs no Ruby code and leaves the stack alone, done at every requested poll.
    pub chores: RefCell<Vec<fn()>>,
    pub interrupt_handler: Cell<Option<InterruptHandler>>,
    deferred: RefCell<VecDeque<InterruptHandler>>,
    /// How many polls in the core's Ruby the present interrupt has let pass.
    waited: Cell<u32>,
}

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes the next poll take its slow path. Any thread or signal handler may call this.
pub fn request() {
    vm().poll.store(usize::MAX, Ordering::SeqCst);
}

/// Has the interrupt handler called at the next poll. Any thread or signal handler may call this.
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::SeqCst);
    request();
}

/// Has `work` run once, at a poll, on whichever stack gets there. The collector may call this.
pub fn defer(work: InterruptHandler) {
    vm().safepoints.deferred.borrow_mut().push_back(work);
    interrupt();
}

/// Sets the stack limit, without losing a request.
#[inline]
pub fn set_stack_limit(limit: usize) {
    let old = vm().stack_limit.replace(limit);
    let _ = vm().poll.compare_exchange(old, limit, Ordering::Relaxed, Ordering::Relaxed);
}

/// Whether a poll would take its slow path.
#[inline(always)]
pub fn is_due() -> bool {
    stack::pointer() < vm().poll.load(Ordering::Relaxed)
}

/// Does the part of a poll that compiled code can sit through. True means that [`Cx::poll`] has more to do.
pub fn serve_quietly() -> bool {
    vm().poll.store(vm().stack_limit.get(), Ordering::SeqCst);
    gc::collect_if_due();
    let chores = vm().safepoints.chores.borrow().clone();
    chores.into_iter().for_each(|chore| chore());
    let has_more = INTERRUPTED.load(Ordering::SeqCst) || stack::pointer() < vm().stack_limit.get();
    if has_more {
        request();
    }
    has_more
}

/// CRuby's C methods are atomic between their yields, so an interrupt waits for the program's own code or for a
/// primitive that polls. It does not wait for ever, since Ctrl-C must stop `(1..).sum` too.
fn must_wait() -> bool {
    const PATIENCE: u32 = 200_000;
    let is_in_core = |location: Location| matches!(location.subject, Subject::Code(code) if code.source.is_core);
    let waited = &vm().safepoints.waited;
    let waits =
        waited.get() < PATIENCE && frame::walk(vm().top.get(), |location, _| Some(is_in_core(location))) == Some(true);
    waited.set(if waits { waited.get() + 1 } else { 0 });
    waits
}

impl Cx {
    /// A safepoint. A primitive that recurses or runs long calls this.
    #[inline(always)]
    pub fn poll(self) -> Result<()> {
        if is_due() { self.serve() } else { Ok(()) }
    }

    #[cold]
    #[inline(never)]
    fn serve(self) -> Result<()> {
        if !serve_quietly() {
            return Ok(());
        }
        // Compiled code that found the stack full has given its frame up by now, which this margin makes up for.
        if stack::pointer() < vm().stack_limit.get() + stack::OVERFLOW_MARGIN {
            return Err(crate::error::stack_is_full());
        }
        if must_wait() || !INTERRUPTED.swap(false, Ordering::SeqCst) {
            return Ok(());
        }
        let next = || vm().safepoints.deferred.borrow_mut().pop_front();
        std::iter::from_fn(next).try_for_each(|work| work(self)).inspect_err(|_| interrupt())?;
        vm().safepoints.interrupt_handler.get().map_or(Ok(()), |handler| handler(self))
    }
}
