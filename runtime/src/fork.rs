//! What must happen before a `fork` whose child goes on running Ruby. Only the forking OS thread survives it.

use std::cell::RefCell;

/// Kept in [`Vm::state`](crate::Vm::state).
#[derive(Default)]
pub struct ForkHandlers {
    pub before: RefCell<Vec<fn()>>,
}

impl ForkHandlers {
    /// Runs the handlers, and then `fork`.
    pub fn run_before(&self, fork: impl FnOnce() -> i64) -> i64 {
        let before = self.before.borrow().clone();
        before.into_iter().for_each(|handler| handler());
        fork()
    }
}
