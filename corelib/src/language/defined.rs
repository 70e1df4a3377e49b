//! The tests of `defined?`.

use crate::module::{class_variable, constant};
use truby_runtime::class::constant::Reference;
use truby_runtime::convert::Exact;
use truby_runtime::global::Global;
use truby_runtime::{Args, Cx, Env, Result, Scope, Symbol, Value, Visibility, builtin, primitive, sym};

#[primitive("Primitive.function_defined?")]
fn is_function(cx: Cx, receiver: Value, name: Symbol) -> Result<bool> {
    cx.responds_by_default(receiver, name, true)
}

/// Whether `receiver.name` finds a method, from code whose `self` is `caller`.
#[primitive("Primitive.call_defined?")]
fn is_callable(cx: Cx, receiver: Value, name: Symbol, caller: Value) -> Result<bool> {
    let Some(method) = receiver.class_id().find_method(name) else {
        return cx.responds_by_default(receiver, name, false);
    };
    Ok(match method.visibility {
        Visibility::Public => true,
        Visibility::Protected => caller.is_a(method.owner.real()),
        Visibility::Private => false,
    })
}

#[primitive("Primitive.super_defined?")]
fn has_super(cx: Cx, env: Exact<Env>) -> Result<bool> {
    let (receiver, Some(method)) = (env.0.receiver(), env.0.method()) else { return Ok(false) };
    if receiver.dispatch_class().lookup_super(method).method.is_some() {
        return Ok(true);
    }
    let Some(custom) = receiver.class_id().find_method(sym!("respond_to_missing?")) else { return Ok(false) };
    let arguments = [method.original_name.into(), Value::FALSE];
    Ok(cx.call_method(custom, receiver, Args::new(&arguments))?.is_truthy())
}

#[primitive("Primitive.global_assigned?")]
fn is_global_assigned(name: Exact<Symbol>) -> bool {
    Global::named(name.0).is_defined()
}

#[primitive("Primitive.class_variable_visible?")]
fn has_class_variable(scope: Scope, name: Exact<Symbol>) -> bool {
    class_variable::is_defined(scope.class_variable_base().unwrap_or(builtin::OBJECT.get()), name.0)
}

/// `place` is a scope, or what comes before `::`.
#[primitive("Primitive.constant_visible?")]
fn has_constant(cx: Cx, place: Value, name: Symbol) -> Result<bool> {
    let reference = place.cast().map(Reference::Lexical).or_else(|| place.cast().map(Reference::Qualified));
    let Some(reference) = reference else { return Ok(false) };
    let found = constant::find_available(cx, reference, name)?;
    Ok(found.is_some_and(|constant| !constant.private || matches!(reference, Reference::Lexical(_))))
}
