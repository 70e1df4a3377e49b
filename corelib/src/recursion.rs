//! Noticing that an operation such as `inspect` or `==` has come back to an object that it is already inside.

use rustc_hash::FxHashSet;
use std::cell::RefCell;
use truby_runtime::{Result, Symbol, Value, primitive, vm};

/// The visits in progress, each with the base of its stack, since fibers must not see each other's.
#[derive(Default)]
struct Visits(RefCell<FxHashSet<(usize, Symbol, Value, Value)>>);

#[primitive("Primitive.enter_recursion")]
fn enter(kind: Symbol, object: Value, other: Value) -> bool {
    vm().state::<Visits>().0.borrow_mut().insert((vm().stack_base.get(), kind, object, other))
}

#[primitive("Primitive.leave_recursion")]
fn leave(kind: Symbol, object: Value, other: Value) {
    vm().state::<Visits>().0.borrow_mut().remove(&(vm().stack_base.get(), kind, object, other));
}

/// Forgets the visits of a stack that is discarded without being unwound.
pub fn forget_stack(base: usize) {
    vm().state::<Visits>().0.borrow_mut().retain(|visit| visit.0 != base);
}

/// Runs `body`, telling it whether this fiber is already running one for the same `kind`, `object` and `other`.
pub fn recursive<T>(kind: Symbol, object: Value, other: Value, body: impl FnOnce(bool) -> Result<T>) -> Result<T> {
    if !enter(kind, object, other) {
        return body(true);
    }
    let result = body(false);
    leave(kind, object, other);
    result
}
