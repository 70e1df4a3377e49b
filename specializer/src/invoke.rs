//! Starting a run of some code, in whichever tier it is in.

use crate::{heat, tracing};
use truby_ast_nodes::node::{Loop, tree_of};
use truby_runtime::frame::Frame;
use truby_runtime::{Code, Cx, Result, Value, compiled, vm};

/// Runs `code`. `fixed` is the slots from `SELF` to `BLOCK`.
#[inline(always)]
pub(crate) fn run(code: &'static Code, fixed: &[Value; 4], parameters: &[Value]) -> Result {
    match code.tier.compiled.get() {
        0 => interpret(code, fixed, parameters),
        _ => compiled::call(code, fixed, parameters),
    }
}

/// Runs `code` in the interpreter, unless this call is the one that gets it compiled.
#[inline(never)]
pub fn interpret(code: &'static Code, fixed: &[Value; 4], parameters: &[Value]) -> Result {
    if heat::code_became_ready(code) {
        return compiled::call(code, fixed, parameters);
    }
    Frame::start(code, fixed, parameters, |frame| {
        Cx::assume().poll()?;
        if vm().is_tracing.get() {
            tracing::entered(frame)?;
        }
        let tree = tree_of(code);
        tracing::leave(frame, (tree.action.get())(frame, tree))
    })
}

/// Runs a compiled loop on the frame's environment, and says whether it deoptimized with iterations left.
#[inline(never)]
pub(crate) fn enter_loop(frame: &Frame, repeat: &Loop) -> Result<bool> {
    let env = frame.capture();
    frame.stand_aside(|| compiled::call_loop(&repeat.tier, env)).map(Value::is_truthy)
}
