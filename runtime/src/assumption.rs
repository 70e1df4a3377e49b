//! Facts that code relies on without checking, and that can stop being true once.

use crate::vm;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Assumption(Rc<State>);

#[derive(Default)]
struct State {
    broken: Cell<bool>,
    /// The ids of the compiled code that relies on it.
    dependents: RefCell<Vec<u32>>,
}

impl Assumption {
    #[inline(always)]
    pub fn holds(&self) -> bool {
        !self.0.broken.get()
    }

    /// Tells assumptions apart.
    pub fn identity(&self) -> usize {
        Rc::as_ptr(&self.0) as usize
    }

    pub fn add_dependent(&self, code: u32) {
        self.0.dependents.borrow_mut().push(code);
    }

    pub fn remove_dependent(&self, code: u32) {
        self.0.dependents.borrow_mut().retain(|&other| other != code);
    }

    /// Breaks the assumption. `cause` says what happened, for `--trace-deopt`.
    pub fn invalidate(&self, cause: impl FnOnce() -> String) {
        self.0.broken.set(true);
        let dependents = self.0.dependents.take();
        if !dependents.is_empty() {
            (vm().hooks.invalidate)(&dependents, &cause());
        }
    }
}

/// An assumption that is made anew each time it breaks.
#[derive(Default)]
pub struct Renewable(RefCell<Option<Assumption>>);

impl Renewable {
    pub fn get(&self) -> Assumption {
        self.0.borrow_mut().get_or_insert_default().clone()
    }

    pub fn invalidate(&self, cause: impl FnOnce() -> String) {
        if let Some(assumption) = self.0.take() {
            assumption.invalidate(cause);
        }
    }
}
