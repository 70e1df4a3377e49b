//! Signals. The system's handler only counts them; the main thread runs their traps at its next poll or wait.

use std::mem::zeroed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;
use truby_runtime::convert::Exact;
use truby_runtime::{Cx, Result, Symbol, Value, primitive, safepoint, sym};

const SIGNALS: usize = 65;

static COUNTS: [AtomicU32; SIGNALS] = [const { AtomicU32::new(0) }; SIGNALS];
static PENDING: AtomicBool = AtomicBool::new(false);
static IN_TRAP: AtomicBool = AtomicBool::new(false);
/// The system thread that Ruby runs on.
static RUBY_THREAD: AtomicUsize = AtomicUsize::new(0);

extern "C" fn on_signal(signal: libc::c_int) {
    let ruby = RUBY_THREAD.load(SeqCst) as libc::pthread_t;
    // SAFETY: both calls are allowed in a signal handler, and the Ruby thread lives as long as the process.
    unsafe {
        // Only a signal to the Ruby thread itself ends its wait in `poll`.
        if libc::pthread_self() != ruby {
            libc::pthread_kill(ruby, signal);
            return;
        }
    }
    COUNTS[signal as usize].fetch_add(1, SeqCst);
    PENDING.store(true, SeqCst);
    safepoint::interrupt();
}

/// Whether the main thread has a trap to run.
pub fn is_due() -> bool {
    PENDING.load(SeqCst) && !is_in_trap()
}

pub fn is_in_trap() -> bool {
    IN_TRAP.load(SeqCst)
}

/// A forked process has been sent nothing yet, and may never return from the trap that forked it.
pub fn forget() {
    IN_TRAP.store(false, SeqCst);
    COUNTS.iter().for_each(|count| count.store(0, SeqCst));
}

/// Runs the traps of the signals that have come, and answers whether there were any.
pub fn run_traps(cx: Cx) -> Result<bool> {
    if !is_due() {
        return Ok(false);
    }
    let take = |count: &AtomicU32| count.fetch_update(SeqCst, SeqCst, |count| count.checked_sub(1)).is_ok();
    let run = |signal: usize| cx.call_helper(sym!("run_trap"), &[Value::fixnum(signal as i64)]);
    PENDING.store(false, SeqCst);
    IN_TRAP.store(true, SeqCst);
    let result = std::iter::from_fn(|| COUNTS.iter().position(take)).try_for_each(|signal| run(signal).map(drop));
    IN_TRAP.store(false, SeqCst);
    if COUNTS.iter().any(|count| count.load(SeqCst) > 0) {
        PENDING.store(true, SeqCst);
        safepoint::interrupt();
    }
    result.map(|()| true)
}

/// Waits until a descriptor is ready, the time is up or a trap is due.
pub fn poll(descriptors: &mut [libc::pollfd], timeout: Option<Duration>) {
    let (list, count) = (descriptors.as_mut_ptr(), descriptors.len() as libc::nfds_t);
    let time = timeout.map(|time| libc::timespec { tv_sec: time.as_secs() as _, tv_nsec: time.subsec_nanos() as _ });
    // SAFETY: every pointer is to a live value of the right type, and zero is a valid signal set.
    unsafe {
        if timeout == Some(Duration::ZERO) {
            libc::poll(list, count, 0);
            return;
        }
        // Signals are held back from the check until the wait has begun, so that none falls between the two.
        let (mut all, mut usual): (libc::sigset_t, libc::sigset_t) = (zeroed(), zeroed());
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut usual);
        if !is_due() {
            libc::ppoll(list, count, time.as_ref().map_or(std::ptr::null(), std::ptr::from_ref), &usual);
        }
        libc::pthread_sigmask(libc::SIG_SETMASK, &usual, std::ptr::null_mut());
    }
}

/// Sets what the system does with a signal: `:catch`, `:ignore` or `:default`. Gives what it did before, or `nil` if
/// the system refuses.
#[primitive("Primitive.set_signal_action")]
fn set_action(signal: i64, action: Exact<Symbol>) -> Option<Symbol> {
    let catch = on_signal as extern "C" fn(libc::c_int) as libc::sighandler_t;
    let actions = [(sym!("catch"), catch), (sym!("ignore"), libc::SIG_IGN), (sym!("default"), libc::SIG_DFL)];
    COUNTS.get(signal as usize)?;
    // SAFETY: zero is a valid `sigaction`, and the handler does only what a handler may.
    let previous = unsafe {
        RUBY_THREAD.store(libc::pthread_self() as usize, SeqCst);
        let (mut new, mut old): (libc::sigaction, libc::sigaction) = (zeroed(), zeroed());
        new.sa_sigaction = actions.iter().find(|entry| entry.0 == action.0)?.1;
        (libc::sigaction(signal as libc::c_int, &new, &mut old) == 0).then_some(old.sa_sigaction)?
    };
    Some(actions.iter().find(|entry| entry.1 == previous).unwrap_or(&actions[0]).0)
}
