//! The warning for a block that is passed to a method which cannot use it.
//!
//! Only a call that is translated after such a method of its name makes the test, and only the first time it runs.

use super::Translator;
use crate::expr::{Call, Expr, Steps, literal, primitive};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use truby_ast_nodes::Callee;
use truby_runtime::{Code, Symbol, sym, vm};

/// By name, whether all methods so far have had no block parameter, `yield` or `super`.
#[derive(Default)]
struct Ignoring(RefCell<FxHashMap<Symbol, bool>>);

fn is_ignoring_name(name: Symbol) -> bool {
    vm().state::<Ignoring>().0.borrow().get(&name) == Some(&true)
}

/// Whether `code` ignores its block. It says so only once.
pub fn is_newly_found_ignoring(code: &Code) -> bool {
    is_ignoring_name(code.name) && code.ignores_block.take()
}

pub(super) fn note_method(code: &Code, uses_block: bool) {
    code.ignores_block.set(!uses_block && !code.parameters.block && code.name != sym!("initialize"));
    *vm().state::<Ignoring>().0.borrow_mut().entry(code.name).or_insert(true) &= code.ignores_block.get();
}

pub(super) fn note_unknown_method(name: Symbol) {
    vm().state::<Ignoring>().0.borrow_mut().insert(name, false);
}

impl Translator<'_> {
    /// `call`, which passes a block.
    pub(super) fn checking_block_use(&self, mut call: Call) -> Expr {
        let (Callee::Method(name) | Callee::Function(name)) = call.site.callee else { return call.into() };
        if self.is_core() || !is_ignoring_name(name) {
            return call.into();
        }
        let mut steps = Steps::default();
        let receiver = steps.hold(call.receiver);
        steps.push(self.once(primitive("check_block_use", vec![receiver.read(), literal(name)])));
        call.receiver = receiver.read();
        steps.finish(call.into())
    }
}
