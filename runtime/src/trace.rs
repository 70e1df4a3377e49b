//! The events that `TracePoint` and `set_trace_func` see. The core's Ruby hands them to the program.

use crate::{Cx, Result, Symbol, Value, builtin, sym, vm};

/// Switches the reporting of events on or off. Compiled code reports none, so none runs meanwhile.
pub fn set_enabled(enabled: bool) {
    if vm().is_tracing.replace(enabled) != enabled {
        (vm().hooks.tracing_changed)(enabled);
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
        self.call(builtin::PRIMITIVE.get(), sym!("trace_event"), &arguments).map(drop)
    }
}
