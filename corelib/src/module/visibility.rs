//! `private` and its relatives, for named methods and for the definitions that follow.

use super::{check_modifiable, definition};
use crate::warning;
use truby_runtime::backtrace::Subject;
use truby_runtime::code::CodeKind;
use truby_runtime::env::CONTEXT;
use truby_runtime::error::type_error;
use truby_runtime::{Array, Body, Class, Code, Cx, Env, Method, Result, Value, Visibility, frame, primitive, sym, vm};

/// The environment of the code that called the running primitive, unless that is directly the body of a method.
/// The core's methods are passed over, but not its class bodies.
fn calling_body(cx: Cx) -> Option<Env> {
    let in_method = |code: &Code| code.nesting().any(|code| code.kind == CodeKind::Method);
    let found = frame::walk(vm().top.get(), |location, access| match location.subject {
        Subject::Code(code) if !code.source.is_core || !in_method(code) => {
            Some((code.kind != CodeKind::Method).then(|| access.capture(cx)))
        }
        _ => None,
    });
    found.flatten()
}

/// The visibility that the caller has set for definitions in `module`, and whether they are module functions.
pub fn default_for(cx: Cx, module: Class) -> Result<(Visibility, bool)> {
    // Looking at the caller deoptimizes it, so that waits for a module in which a default has been set.
    let has_default = module.value().field(sym!("%has_default_visibility")).is_some();
    let env = has_default.then(|| calling_body(cx)).flatten().filter(|env| env.receiver() == module.into());
    Ok(match env.map(Env::definee).transpose()? {
        Some((definee, Some(scope))) if definee == module => (scope.visibility.get(), scope.module_function.get()),
        _ => (Visibility::Public, false),
    })
}

fn set_default(cx: Cx, keyword: &str, visibility: Visibility, module_function: bool) -> Result<()> {
    let env = calling_body(cx);
    // What an `eval` sets ends with it.
    if let Some(env) = env.filter(|env| env.code().kind == CodeKind::Eval && env.get(CONTEXT).is_nil()) {
        env.set(CONTEXT, env.code().scope().nested(env.definee()?.0).into());
    }
    match env.map(Env::definee).transpose()? {
        Some((definee, Some(scope))) => {
            definee.value().init_field(sym!("%has_default_visibility"), true);
            scope.visibility.set(visibility);
            scope.module_function.set(module_function);
            Ok(())
        }
        Some(_) => Ok(()),
        None => warning::warn(
            cx,
            format!("calling {keyword} without arguments inside a method may not have the intended effect"),
        ),
    }
}

fn change(cx: Cx, module: Class, names: &[Value], visibility: Visibility) -> Result<()> {
    check_modifiable(module)?;
    let list = if let [only] = names { only.cast::<Array>() } else { None };
    for name in Array::from_slice(list.map_or(names, Array::as_slice)).iter() {
        let name = cx.convert(name)?;
        match module.own_method(name).filter(|method| !matches!(method.body, Body::Undefined)) {
            Some(own) if own.visibility == visibility => {}
            Some(own) => module.add_method(own.changed(|data| data.visibility = visibility)),
            None if definition::existing(module, name)?.visibility == visibility => {}
            None => definition::add(cx, Method::define(module, name, visibility, Body::Inherited))?,
        }
    }
    Ok(())
}

/// What these methods give: their arguments.
fn echo(names: &[Value]) -> Value {
    match *names {
        [] => Value::NIL,
        [only] => only,
        _ => Array::from_slice(names).into(),
    }
}

fn apply(cx: Cx, module: Class, names: &[Value], keyword: &str, visibility: Visibility) -> Result {
    if names.is_empty() { set_default(cx, keyword, visibility, false) } else { change(cx, module, names, visibility) }?;
    Ok(echo(names))
}

#[primitive("Module#public", private)]
#[primitive("Module#__public")]
fn public(cx: Cx, this: Class, names: &[Value]) -> Result {
    apply(cx, this, names, "public", Visibility::Public)
}

#[primitive("Module#protected", private)]
fn protected(cx: Cx, this: Class, names: &[Value]) -> Result {
    apply(cx, this, names, "protected", Visibility::Protected)
}

#[primitive("Module#private", private)]
#[primitive("Module#__private")]
fn private(cx: Cx, this: Class, names: &[Value]) -> Result {
    apply(cx, this, names, "private", Visibility::Private)
}

#[primitive("Module#module_function", private)]
fn module_function(cx: Cx, this: Class, names: &[Value]) -> Result {
    if !this.is_module() {
        return Err(type_error("module_function must be called for modules"));
    }
    if names.is_empty() {
        set_default(cx, "module_function", Visibility::Private, true)?;
    }
    for &name in names {
        let name = cx.convert::<truby_runtime::Symbol>(name)?;
        change(cx, this, &[name.into()], Visibility::Private)?;
        let own = this.own_method(name).filter(|method| !matches!(method.body, Body::Inherited));
        definition::add_module_function(cx, this, own.map_or_else(|| definition::existing(this, name), Ok)?)?;
    }
    Ok(echo(names))
}

#[primitive("Module#public_class_method")]
fn public_class_method(cx: Cx, this: Class, names: &[Value]) -> Result<Class> {
    change(cx, this.metaclass(), names, Visibility::Public).map(|()| this)
}

#[primitive("Module#private_class_method")]
fn private_class_method(cx: Cx, this: Class, names: &[Value]) -> Result<Class> {
    change(cx, this.metaclass(), names, Visibility::Private).map(|()| this)
}
