//! The conversions that `*`, `**`, `&` and multiple assignment make, and the other operands of calls.

use super::source::{self, Text};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use truby_parser::Role;
use truby_runtime::backtrace::Subject;
use truby_runtime::class::refinement;
use truby_runtime::convert::Exact;
use truby_runtime::error::type_error;
use truby_runtime::{
    Array, Cx, Env, Hash, Method, Proc, Result, Symbol, Value, builtin, env, gc, primitive, raise, sym, vm,
};

fn or_wrapped(converted: Option<Array>, value: Value) -> Array {
    converted.unwrap_or_else(|| Array::from_slice(&[value]))
}

#[primitive("Primitive.splat")]
fn splat(cx: Cx, value: Value) -> Result<Array> {
    if value.is_nil() {
        Ok(Array::empty())
    } else {
        Ok(or_wrapped(cx.try_convert(value, sym!("to_a"), "Array")?, value))
    }
}

#[primitive("Primitive.destructure")]
fn destructure(cx: Cx, value: Value) -> Result<Array> {
    Ok(or_wrapped(cx.try_to_ary(value)?, value))
}

/// A new Array of all but the first `before` and the last `after` elements.
#[primitive("Primitive.middle_elements")]
fn middle_elements(array: Exact<Array>, before: i64, after: i64) -> Array {
    let end = array.0.len().saturating_sub(after as usize);
    array.0.part(end.min(before as usize)..end)
}

/// The element for the target at `index` of the `after` that follow a splat.
#[primitive("Primitive.late_element")]
fn late_element(array: Exact<Array>, before: i64, after: i64, index: i64) -> Option<Value> {
    array.0.get(array.0.len().saturating_sub(after as usize).max(before as usize) + index as usize)
}

#[primitive("Primitive.double_splat")]
fn double_splat(cx: Cx, value: Value) -> Result<Hash> {
    if value.is_nil() { Ok(Hash::empty()) } else { cx.convert(value) }
}

#[primitive("Primitive.to_block")]
fn to_block(cx: Cx, value: Value) -> Result<Option<Proc>> {
    if value.is_nil() || value.cast::<Proc>().is_some() {
        return Ok(value.cast());
    }
    if let Some(refined) = refinement::find_for_site(value, sym!("to_proc")) {
        return cx.convert(cx.call_method(refined, value, Default::default())?).map(Some);
    }
    cx.convert_with(value, sym!("to_proc"), "Proc").map(Some)
}

#[derive(Default)]
struct SymbolProcs(RefCell<FxHashMap<Symbol, Proc>>);

#[primitive("Primitive.symbol_proc")]
fn symbol_proc(cx: Cx, name: Symbol) -> Result<Proc> {
    let procs = &vm().state::<SymbolProcs>().0;
    if let Some(&known) = procs.borrow().get(&name) {
        return Ok(known);
    }
    let source = source::new("<internal:symbol>".into(), None, true);
    let outer = super::binding::empty_env(cx, source)?;
    let code = truby_parser::symbol_block(name, &Text::new(b"", source).options(Role::File));
    code.parent.set(Some(outer.code()));
    Ok(*procs.borrow_mut().entry(name).or_insert(gc::keep(Proc::new(builtin::PROC, code, outer, true))))
}

/// The method that `super` is in, where a block around it runs as a method or for another `self`.
#[primitive("Primitive.super_context")]
fn super_context(env: Exact<Env>, is_implicit: bool) -> Result {
    let found = env.0.nesting().find_map(|env| Some((env, env.get(env::CONTEXT).cast::<Method>()?)));
    let Some((holder, method)) = found else { return Ok(Value::NIL) };
    if is_implicit && holder.parent().is_some() {
        let message = "implicit argument passing of super from method defined by define_method() is not supported. \
                       Specify all arguments explicitly.";
        return Err(raise(builtin::RUNTIME_ERROR, message));
    }
    let receiver = env.0.receiver();
    if !method.origin.is_module() && !receiver.is_a(method.origin) {
        let (given, expected) = (receiver.class(), method.origin);
        return Err(type_error(format!(
            "self has wrong type to call super in this context: {given} (expected {expected})"
        )));
    }
    Ok(method.into())
}

/// Warns, once for each method, of a block that the method `name` of `receiver` cannot use. Gives `true`.
#[primitive("Primitive.check_block_use")]
fn check_block_use(cx: Cx, receiver: Value, name: Symbol) -> Result<bool> {
    let code = receiver.class_id().find_method(name).and_then(|method| method.code());
    if let Some(code) = code.filter(|code| truby_parser::is_newly_found_ignoring(code)) {
        let (label, path) = (Subject::Code(code).label(), &code.source.path);
        let message = format!("the block passed to '{label}' defined at {path}:{} may be ignored", code.line);
        cx.call_helper(sym!("warn_of_ignored_block"), &[message.into()])?;
    }
    Ok(true)
}

/// The holder of a frame's `$~` and `$_`. Made here, it is an object that the compiler cannot remove.
#[primitive("Primitive.new_special_variables")]
fn new_special_variables() -> Array {
    Array::from_slice(&[Value::NIL; 2])
}

/// For an `eval` in code that does not itself read them.
#[primitive("Primitive.inherited_special_variables")]
fn inherited_special_variables(cx: truby_runtime::Cx) -> Array {
    cx.special_variables().unwrap_or_else(new_special_variables)
}
