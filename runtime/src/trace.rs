//! The events that `TracePoint` and `set_trace_func` see. The core's Ruby hands them to the program.

use crate::{Cx, Result, Symbol, Value, sym, vm};
use std::cell::RefCell;

#[derive(Default)]
struct Wanted(RefCell<Vec<Symbol>>);

fn is_wanted(event: Symbol) -> bool {
    vm().state::<Wanted>().0.borrow().contains(&event)
}

/// Whether an event is wanted that only the interpreter reports, so that no compiled code may run.
pub fn watches_every_frame() -> bool {
    let is_rare = |event| [sym!("class"), sym!("end"), sym!("script_compiled")].contains(event);
    vm().is_tracing.get() && !vm().state::<Wanted>().0.borrow().iter().all(is_rare)
}

/// Reports these events from now on, and no others.
pub fn want(events: Vec<Symbol>) {
    let before = (vm().is_tracing.get(), watches_every_frame());
    vm().is_tracing.set(!events.is_empty());
    vm().state::<Wanted>().0.replace(events);
    if before != (vm().is_tracing.get(), watches_every_frame()) {
        (vm().hooks.tracing_changed)(vm().is_tracing.get());
    }
}

impl Cx {
    /// Reports an event in the program's innermost frame, if tracing is on.
    #[inline]
    pub fn report(self, event: Symbol, value: Value) -> Result<()> {
        if vm().is_tracing.get() { self.report_event(event, value, None) } else { Ok(()) }
    }

    /// Reports an event in the program's innermost frame. `method` and `receiver` are given for a call of the core.
    #[cold]
    pub fn report_event(self, event: Symbol, value: Value, core_call: Option<(crate::Method, Value)>) -> Result<()> {
        if !is_wanted(event) {
            return Ok(());
        }
        let Some(((code, line), env)) = crate::frame::caller().zip(self.caller_env()) else { return Ok(()) };
        let (method, receiver) =
            core_call.map_or((env.method(), env.receiver()), |(method, receiver)| (Some(method), receiver));
        let (id, callee, owner) = (method.map(|m| m.original_name), method.map(|m| m.name), method.map(|m| m.origin));
        let arguments = [
            event.into(),
            receiver,
            id.into(),
            callee.into(),
            owner.into(),
            code.source.path.as_str().into(),
            line.into(),
            value,
            env.into(),
        ];
        self.call_helper(sym!("trace_event"), &arguments).map(drop)
    }
}
