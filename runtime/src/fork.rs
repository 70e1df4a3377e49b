//! What must happen around a `fork` whose child goes on running Ruby. Only the forking OS thread survives it.

use std::cell::RefCell;

/// Kept in [`Vm::state`](crate::Vm::state).
#[derive(Default)]
pub struct ForkHandlers {
    pub before: RefCell<Vec<fn()>>,
    /// Run in both processes, and told whether this is the child.
    pub after: RefCell<Vec<fn(bool)>>,
}

impl ForkHandlers {
    /// Runs `fork`, which gives zero in the child, between the handlers.
    pub fn around(&self, fork: impl FnOnce() -> i64) -> i64 {
        let before = self.before.borrow().clone();
        before.into_iter().for_each(|handler| handler());
        let child = fork();
        let after = self.after.borrow().clone();
        after.into_iter().for_each(|handler| handler(child == 0));
        child
    }
}
