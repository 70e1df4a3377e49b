//! What the core's Ruby needs to make a global variable special.

use truby_runtime::convert::Exact;
use truby_runtime::global::Global;
use truby_runtime::special_variables::LAST_LINE;
use truby_runtime::{Array, Block, Cx, Result, Symbol, Value, primitive};

/// The getter takes nothing. The setter takes the value and the name used, and gives what to store.
#[primitive("Primitive.hook_global")]
fn hook(name: Exact<Symbol>, getter: Value, setter: Value) {
    Global::named(name.0).hook(getter.cast(), setter.cast());
}

/// Gives a variable its first value, and the block as its setter.
#[primitive("Primitive.define_global")]
fn define(name: Exact<Symbol>, value: Value, setter: Block) {
    let global = Global::named(name.0);
    global.store(value);
    global.hook(None, setter.0);
}

/// Assigns without the setter or traces.
#[primitive("Primitive.store_global")]
fn store(name: Exact<Symbol>, value: Value) -> Value {
    Global::named(name.0).store(value);
    value
}

/// The Array of what `trace_var` added, oldest first.
#[primitive("Primitive.global_traces")]
fn traces(name: Symbol) -> Array {
    let global = Global::named(name);
    global.unchanged.invalidate(|| format!("the traces of {name} changed"));
    global.traces
}

#[primitive("Kernel#global_variables", module_function)]
fn global_variables() -> Array {
    let numbered = (1..=9).map(|group| Symbol::new(&format!("${group}")));
    let named = Global::names().into_iter().filter(|name| !name.is_internal());
    named.chain(numbered).collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

#[primitive("Primitive.global_defined?")]
fn is_defined(name: Symbol) -> bool {
    Global::names().contains(&name)
}

/// `$_` of the program's innermost frame.
#[primitive("Primitive.last_line")]
fn last_line(cx: Cx) -> Option<Value> {
    cx.special_variables()?.get(LAST_LINE)
}

#[primitive("Primitive.set_last_line")]
fn set_last_line(cx: Cx, line: Value) -> Result {
    cx.special_variables().map_or(Ok(()), |variables| variables.set(LAST_LINE, line)).map(|()| line)
}
