//! Reporting lines, calls and returns.
//!
//! While tracing is on, the program's statements and calls have an action that reports them, so frames that were
//! already running report their next line. Switching it off sends them back to choose their own actions again.

use crate::interpreter::Interpreter;
use crate::rewrite;
use truby_ast_nodes::semantics::{self, Values, call};
use truby_ast_nodes::{Callee, Kind, Machine, Tree, unit};
use truby_runtime::code::CodeKind;
use truby_runtime::frame::Frame;
use truby_runtime::{Code, Cx, Result, Symbol, Value, sym, trace, unwind, vm};

fn reports(node: Tree) -> bool {
    node.starts_line.get() || matches!(node.kind, Kind::Call(_))
}

/// Gives the nodes that have run the actions that fit the new state of tracing.
pub fn relink() {
    unit::for_each_program_node_in_use(|node| {
        if reports(node) {
            node.shortcut.set(0);
            node.action.set(rewrite::link);
        }
    });
}

/// Whether `node` of the running frame needs the action [`traced`].
pub(crate) fn applies(frame: &Frame, node: Tree) -> bool {
    vm().is_tracing.get() && reports(node) && is_reported(frame.env().code()) && trace::watches_every_frame()
}

fn is_reported(code: &Code) -> bool {
    !code.source.is_core && code.symbol.is_none()
}

pub(crate) fn traced(frame: &Frame, node: Tree) -> Result {
    let m = &mut Interpreter::on(frame);
    if node.starts_line.get() {
        frame.line.set(node.line);
        Cx::assume().report(sym!("line"), Value::NIL)?;
    }
    let Kind::Call(call) = &node.kind else { return rewrite::run_generally(frame, node) };
    let (Callee::Method(name) | Callee::Function(name) | Callee::Variable(name)) = call.site.callee else {
        return rewrite::run_generally(frame, node);
    };
    let (receiver, mut values) = (m.eval(call.receiver)?, Values::<Interpreter>::new());
    semantics::eval_all(m, call.arguments, &mut values)?;
    let values = m.new_array(&values);
    let block = call.block.map_or(Ok(Value::NIL), |block| m.eval(block))?;
    frame.line.set(node.line);
    let is_syntax = receiver == truby_runtime::builtin::PRIMITIVE.get().into() || name.is_internal();
    let method = receiver.class_id().find_method(name).filter(|method| method.is_core() && !is_syntax);
    let report = |event, value| match method.filter(|_| vm().is_tracing.get()) {
        Some(method) => Cx::assume().report_event(event, value, Some((method, receiver))),
        None => Ok(()),
    };
    report(sym!("c_call"), Value::NIL)?;
    let values = truby_runtime::value::raw::assume::<truby_runtime::Array>(values).as_slice();
    let outcome = with_result(call::perform(m, call, receiver, values, block), |value| report(sym!("c_return"), value));
    // An exception starts where a call of the core ends in one that was not seen on its way up already.
    match vm().pending.get() {
        unwind::Pending::Raise(exception) if outcome.is_err() && method.is_some() && is_new(name, exception) => {
            with_result(outcome, |_| Cx::assume().report(sym!("raise"), exception))
        }
        _ => outcome,
    }
}

fn is_new(method: Symbol, exception: Value) -> bool {
    thread_local!(static LATEST: std::cell::Cell<u64> = const { std::cell::Cell::new(0) });
    LATEST.replace(exception.bits()) != exception.bits() || method == sym!("raise")
}

/// Calls `report` with the value of `outcome`, or with `nil` if that is unwinding.
fn with_result(outcome: Result, report: impl FnOnce(Value) -> Result<()>) -> Result {
    let value = match (&outcome, vm().pending.get()) {
        (Ok(value), _) => *value,
        (Err(_), unwind::Pending::Jump { value, .. }) => value,
        (Err(_), _) => Value::NIL,
    };
    unwind::ensure(|| outcome, || report(value))
}

/// The events for the start and the end of a run of the frame's code.
fn events(frame: &Frame) -> Option<(Symbol, Symbol)> {
    match Some(frame.env().code()).filter(|code| is_reported(code))?.kind {
        CodeKind::Method => Some((sym!("call"), sym!("return"))),
        CodeKind::Block => Some((sym!("b_call"), sym!("b_return"))),
        CodeKind::Module => Some((sym!("class"), sym!("end"))),
        CodeKind::Script | CodeKind::Eval => None,
    }
}

#[cold]
pub(crate) fn entered(frame: &Frame) -> Result<()> {
    events(frame).map_or(Ok(()), |(event, _)| Cx::assume().report(event, Value::NIL))
}

/// Ends a frame with `outcome`.
#[inline(always)]
pub(crate) fn leave(frame: &Frame, outcome: Result) -> Result {
    #[cold]
    fn left(frame: &Frame, outcome: Result) -> Result {
        let Some((_, event)) = events(frame) else { return outcome };
        if outcome.is_ok() {
            frame.line.set(frame.env().code().end_line);
        }
        with_result(outcome, |value| Cx::assume().report(event, value))
    }
    if vm().is_tracing.get() { left(frame, outcome) } else { outcome }
}
