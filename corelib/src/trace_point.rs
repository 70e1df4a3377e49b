//! The switch under `TracePoint` and `set_trace_func`.

use truby_runtime::{Cx, Result, Symbol, Value, primitive, trace};

#[primitive("Primitive.set_tracing")]
fn set_tracing(_: Cx, enabled: bool) {
    trace::set_enabled(enabled);
}

/// For the events that the core itself raises.
#[primitive("Primitive.report_event")]
fn report_event(cx: Cx, event: Symbol, value: Value) -> Result<()> {
    if truby_runtime::vm().is_tracing.get() { cx.report_event(event, value, None) } else { Ok(()) }
}
