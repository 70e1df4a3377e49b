//! The warning for a block that is passed to a method which cannot use it.
//!
//! Only a call that is translated after such a method of its name makes the test, and only the first time it runs.

use super::Translator;
use crate::expr::{Call, Expr, Steps, literal, primitive};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use truby_ast_nodes::Callee;
use truby_runtime::{Code, Symbol, sym, vm};

/// By name, the methods that have no block parameter, `yield` or `super`. `None` once a method of the name has.
#[derive(Default)]
struct Ignoring(RefCell<FxHashMap<Symbol, Option<Vec<&'static Code>>>>);

/// Whether `code` ignores its block. It says so only once.
pub fn is_newly_found_ignoring(code: &Code) -> bool {
    let mut names = vm().state::<Ignoring>().0.borrow_mut();
    let Some(Some(methods)) = names.get_mut(&code.name) else { return false };
    methods.extract_if(.., |method| std::ptr::eq(method.outline, code.outline)).count() > 0
}

pub(super) fn note_method(code: &'static Code, uses_block: bool) {
    let mut names = vm().state::<Ignoring>().0.borrow_mut();
    let methods = names.entry(code.name).or_insert(Some(Vec::new()));
    if uses_block || code.parameters.block || code.name == sym!("initialize") {
        *methods = None;
    } else if let Some(methods) = methods {
        methods.push(code);
    }
}

impl Translator<'_> {
    /// `call`, which passes a block.
    pub(super) fn checking_block_use(&self, mut call: Call) -> Expr {
        let (Callee::Method(name) | Callee::Function(name)) = call.site.callee else { return call.into() };
        if self.is_core() || !vm().state::<Ignoring>().0.borrow().get(&name).is_some_and(Option::is_some) {
            return call.into();
        }
        let mut steps = Steps::default();
        let receiver = steps.hold(call.receiver);
        steps.push(self.once(primitive("check_block_use", vec![receiver.read(), literal(name)])));
        call.receiver = receiver.read();
        steps.finish(call.into())
    }
}
