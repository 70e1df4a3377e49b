//! The switch under `TracePoint` and `set_trace_func`.

use crate::language::binding::Binding;
use truby_runtime::convert::Exact;
use truby_runtime::{Array, Code, Cx, Env, Gc, Method, Proc, Result, Value, builtin, env, primitive, sym, trace};

#[primitive("Primitive.set_tracing")]
fn set_tracing(_: Cx, events: Exact<Array>) {
    trace::want(events.0.iter().filter_map(Value::cast).collect());
}

#[primitive("Primitive.report_rescue")]
fn report_rescue(cx: Cx, exception: Value) -> Result<()> {
    cx.report(sym!("rescue"), exception)
}

#[primitive("Primitive.binding_at")]
fn binding_at(Exact(env): Exact<Env>, line: i64) -> Gc<Binding> {
    Binding::create(env, env.code().source, line as i32)
}

/// A Proc for the block that is running in `env`.
#[primitive("Primitive.block_of")]
fn block_of(Exact(env): Exact<Env>) -> Option<Proc> {
    env.parent().map(|parent| Proc::new(builtin::PROC, env.code(), parent, env.get(env::BLOCK).is_truthy()))
}

/// The code of a Proc, Method or UnboundMethod that the program wrote.
#[primitive("Primitive.code_of_callable")]
fn code_of_callable(callable: Value) -> Option<Value> {
    let of_method = || callable.field(sym!("%entry"))?.cast::<Method>()?.code();
    callable.cast().map(Proc::code).or_else(of_method).filter(|code| !code.source.is_core).map(Value::from)
}

#[primitive("Primitive.runs_inside?")]
fn runs_inside(Exact(env): Exact<Env>, target: Gc<Code>) -> bool {
    env.code().nesting().any(|code| std::ptr::eq(code.outline, target.outline))
}

/// The first and last lines of the code, and whether it is a block.
#[primitive("Primitive.extent_of")]
fn extent_of(code: Gc<Code>) -> Array {
    [Value::from(code.line), code.end_line.into(), code.parent.get().is_some().into()].into_iter().collect()
}
