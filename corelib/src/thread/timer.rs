//! The clock that takes the processor from a thread that does not wait. It starts with the second thread.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use truby_runtime::{Result, builtin, raise, safepoint};

/// A thread gives way at its second tick.
const TICK: Duration = Duration::from_millis(50);

static STARTED: AtomicBool = AtomicBool::new(false);
/// Whether some other thread may want to run. A tick costs compiled code its frame, so there are none without need.
static NEEDED: AtomicBool = AtomicBool::new(false);
static TICKED: AtomicBool = AtomicBool::new(false);

pub fn start() -> Result<()> {
    let run = || {
        loop {
            std::thread::sleep(TICK);
            if NEEDED.load(Relaxed) {
                TICKED.store(true, Relaxed);
                safepoint::interrupt();
            }
        }
    };
    if !STARTED.load(Relaxed) {
        let started = std::thread::Builder::new().name("timer".into()).spawn(run);
        started.map_err(|error| raise(builtin::THREAD_ERROR, format!("can't create Thread: {error}")))?;
        STARTED.store(true, Relaxed);
    }
    Ok(())
}

/// A forked process has no timer.
pub fn forget() {
    STARTED.store(false, Relaxed);
}

pub fn set_needed(needed: bool) {
    NEEDED.store(needed, Relaxed);
}

pub fn take_tick() -> bool {
    TICKED.swap(false, Relaxed)
}
