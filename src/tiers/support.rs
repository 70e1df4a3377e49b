//! The module `Truby`, with which tests see what the compiler did.

use super::jit;
use truby_runtime::frame::{self, Access};
use truby_runtime::{Hash, Symbol, Value, primitive, vm};

/// The base of the compiled frame that the program's frame `levels` up is part of.
fn compiled_base(levels: usize) -> Option<usize> {
    let mut left = levels + 1;
    let base = frame::walk(vm().top.get(), |location, access| {
        left -= usize::from(location.program_code().is_some());
        (left == 0).then_some(if let Access::Compiled(frame) = access { Some(frame.base) } else { None })
    });
    base.flatten()
}

#[primitive("Truby.compiled?")]
fn is_compiled() -> bool {
    compiled_base(0).is_some()
}

#[primitive("Truby.inlined?")]
fn is_inlined() -> bool {
    compiled_base(0).is_some_and(|base| compiled_base(1) == Some(base))
}

/// An intrinsic answers in compiled code.
#[primitive("Truby.constant?")]
fn is_constant(_value: Value) -> bool {
    false
}

#[primitive("Truby.counters")]
fn counters() -> Hash {
    let counters = Hash::empty();
    jit()
        .statistics
        .counts(jit().code_bytes())
        .into_iter()
        .for_each(|(name, count)| counters.insert_simple(Symbol::new(name), count));
    counters
}
