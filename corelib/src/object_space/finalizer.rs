//! Finalizers. A collection only notes which are due: they run at the next interrupt.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use truby_runtime::gc::{self, Roots, Tracer};
use truby_runtime::{Array, Cx, Result, Value, primitive, safepoint, sym, vm};

/// A job is an Array: the id of an object, and then what to call with it.
#[derive(Default)]
struct Finalizers {
    /// Keys are weak.
    waiting: RefCell<IndexMap<Value, Array, FxBuildHasher>>,
    due: RefCell<VecDeque<Array>>,
    is_running: Cell<bool>,
}

impl Roots for Finalizers {
    fn trace(&self, tracer: &mut Tracer) {
        self.waiting.borrow().values().chain(self.due.borrow().iter()).for_each(|&job| tracer.mark(job));
    }

    fn sweep(&self, tracer: &Tracer) {
        let mut due = self.due.borrow_mut();
        due.extend(
            self.waiting.borrow_mut().extract_if(.., |&object, _| !tracer.is_alive(object)).map(|entry| entry.1),
        );
        if !due.is_empty() {
            safepoint::interrupt();
        }
    }
}

/// Whether there has ever been a finalizer, which every `dup` asks.
static IN_USE: AtomicBool = AtomicBool::new(false);

fn finalizers() -> &'static Finalizers {
    vm().state()
}

/// The job for `object`, which is made if need be.
#[primitive("Primitive.finalizer_job")]
fn job(object: Value) -> Array {
    if !IN_USE.swap(true, Ordering::Relaxed) {
        gc::add_roots(finalizers());
    }
    let new = || Array::from_slice(&[crate::object::object_id(object).into()]);
    *finalizers().waiting.borrow_mut().entry(object).or_insert_with(new)
}

#[primitive("Primitive.cancel_finalizers")]
fn cancel(object: Value) {
    finalizers().waiting.borrow_mut().swap_remove(&object);
}

/// Gives `copy` the finalizers of `original`, as `dup` and `clone` do.
pub fn copy(copy: Value, original: Value) -> Result<()> {
    let known = IN_USE.load(Ordering::Relaxed).then(|| finalizers().waiting.borrow().get(&original).copied()).flatten();
    known.map_or(Ok(()), |known| job(copy).extend(&known.as_slice()[1..]))
}

/// Runs the finalizers of the objects that have died.
pub fn run_due(cx: Cx) -> Result<()> {
    // A finalizer polls too, and must not start the next one inside itself.
    if !IN_USE.load(Ordering::Relaxed) || finalizers().is_running.replace(true) {
        return Ok(());
    }
    let mut jobs = std::iter::from_fn(|| finalizers().due.borrow_mut().pop_front());
    let result = jobs.try_for_each(|job| cx.call_helper(sym!("finalize"), &[job.into()]).map(drop));
    finalizers().is_running.set(false);
    result
}

/// Runs every finalizer, as the end of the program does.
#[primitive("Primitive.run_finalizers")]
fn run_all(cx: Cx) -> Result<()> {
    loop {
        finalizers().due.borrow_mut().extend(finalizers().waiting.take().into_values());
        if finalizers().due.borrow().is_empty() {
            return Ok(());
        }
        // The thread that was running some may have been killed meanwhile.
        finalizers().is_running.set(false);
        run_due(cx)?;
    }
}

/// The `self` of a block.
#[primitive("Proc#__receiver")]
fn receiver(this: truby_runtime::Proc) -> Value {
    this.env().receiver()
}
