//! Setting, finding, listing and removing constants. Autoloading is in `ruby/module/autoload.rb`.

use super::call_hook;
use crate::{name, warning};
use indexmap::IndexMap;
use truby_runtime::class::constant::{Constant, Reference};
use truby_runtime::code::CodeKind;
use truby_runtime::error::name_error;
use truby_runtime::{Array, Class, Cx, Result, Scope, Str, Symbol, Unwind, Value, builtin, frame, primitive, sym};

/// The name of a constant of `module`, as messages give it.
fn qualified(module: Class, name: Symbol) -> String {
    if module.id == builtin::OBJECT { name.to_string() } else { format!("{module}::{name}") }
}

fn constant_name(cx: Cx, module: Class, given: Value) -> Result<Symbol> {
    name::checked(cx, module, given, name::is_constant, |name| format!("wrong constant name {name}"))
}

fn not_defined(module: Class, name: Symbol) -> Unwind {
    name_error(format!("constant {module}::{name} not defined"), name, module.into())
}

/// Sets a constant as a program does, without calling `const_added`.
pub fn store(cx: Cx, module: Class, name: Symbol, value: Value) -> Result<()> {
    crate::object::check_frozen(module.into())?;
    let previous = module.own_constant(name);
    if let Some(previous) = previous.filter(|constant| constant.value != Value::MISSING) {
        warning::warn(cx, format!("already initialized constant {}", qualified(module, name)))?;
        if let Some((source, line)) = previous.location.filter(|_| !warning::is_silent()) {
            warning::note_previous_definition(cx, name, &source.path, line)?;
        }
    }
    let record = previous.map_or(Value::NIL, |constant| constant.autoload);
    // Asked first, so that no other thread runs between the two changes.
    let is_withheld = !record.is_nil() && cx.call(record, sym!("withhold"), &[value])?.is_truthy();
    module.store_constant(name, value);
    if is_withheld {
        update(module, name, |constant| (constant.value, constant.autoload) = (Value::MISSING, record))?;
    }
    if previous.is_some_and(|constant| constant.deprecated) {
        update(module, name, |constant| constant.deprecated = true)?;
    }
    Ok(())
}

/// Sets a constant as a program does.
pub fn assign(cx: Cx, module: Class, name: Symbol, value: Value) -> Result {
    store(cx, module, name, value)?;
    call_hook(cx, module, sym!("const_added"), name).map(|()| value)
}

#[primitive("Module#const_set")]
fn const_set(cx: Cx, this: Class, name: Value, value: Value) -> Result {
    assign(cx, this, constant_name(cx, this, name)?, value)
}

/// Whether there is a value, or a file that is yet to be loaded for one.
fn is_available(cx: Cx, constant: Constant) -> Result<bool> {
    Ok(constant.value != Value::MISSING || cx.call(constant.autoload, sym!("promising?"), &[])?.is_truthy())
}

/// The first entry that `defined?` counts. Nothing is loaded.
pub fn find_available(cx: Cx, reference: Reference, name: Symbol) -> Result<Option<Constant>> {
    if let Some((_, constant)) = reference.find_at_hand(name) {
        return Ok(Some(constant));
    }
    for constant in reference.holders().into_iter().filter_map(|holder| holder.own_constant(name)) {
        if is_available(cx, constant)? {
            return Ok(Some(constant));
        }
    }
    Ok(None)
}

/// Follows a name such as `A::B` to its last part. `step` reads the parts before that, and may give up.
fn follow(
    cx: Cx,
    start: Class,
    path: Value,
    inherits: Option<bool>,
    step: impl Fn(Reference, Symbol) -> Result<Option<Value>>,
) -> Result<Option<(Reference, Symbol)>> {
    let refer = |module, is_first| match (inherits.unwrap_or(true), is_first) {
        (false, _) => Reference::Own(module),
        (true, true) => Reference::Inherited(module),
        (true, false) => Reference::Qualified(module),
    };
    if path.cast::<Symbol>().is_some() {
        return Ok(Some((refer(start, true), constant_name(cx, start, path)?)));
    }
    let path: Str = cx.convert(path)?;
    let whole = Symbol::from_bytes(path.bytes(), path.encoding());
    let (mut reference, mut rest) = match whole.bytes().strip_prefix(b"::") {
        Some(rest) => (refer(builtin::OBJECT.get(), true), rest),
        None => (refer(start, true), whole.bytes()),
    };
    loop {
        let end = rest.windows(2).position(|pair| pair == b"::");
        let part = Symbol::from_bytes(&rest[..end.unwrap_or(rest.len())], whole.encoding());
        let is_broken = part.bytes().is_empty() || whole.bytes().ends_with(b":") || part.bytes().contains(&b':');
        let name = constant_name(cx, start, if is_broken { whole.into() } else { part.into() })?;
        let Some(end) = end else { return Ok(Some((reference, name))) };
        let Some(value) = step(reference, name)? else { return Ok(None) };
        let Some(module) = value.cast() else {
            return Err(truby_runtime::error::type_error(format!("{whole} does not refer to class/module")));
        };
        (reference, rest) = (refer(module, false), &rest[end + 2..]);
    }
}

#[primitive("Module#const_get")]
fn const_get(cx: Cx, this: Class, path: Value, inherits: Option<bool>) -> Result<Option<Value>> {
    let read = |reference: Reference, name| reference.reflect(cx, name).map(Some);
    follow(cx, this, path, inherits, read)?.map_or(Ok(None), |(reference, name)| read(reference, name))
}

fn follow_defined(cx: Cx, start: Class, path: Value, inherits: Option<bool>) -> Result<Option<(Reference, Symbol)>> {
    follow(cx, start, path, inherits, |reference, name| Ok(reference.resolve(cx, name)?.map(|found| found.1.value)))
}

#[primitive("Module#const_defined?")]
fn const_defined(cx: Cx, this: Class, path: Value, inherits: Option<bool>) -> Result<bool> {
    let Some((reference, name)) = follow_defined(cx, this, path, inherits)? else { return Ok(false) };
    Ok(find_available(cx, reference, name)?.is_some())
}

#[primitive("Module#const_source_location")]
fn const_source_location(cx: Cx, this: Class, path: Value, inherits: Option<bool>) -> Result<Option<Array>> {
    let found = follow_defined(cx, this, path, inherits)?.and_then(|(reference, name)| reference.find(name));
    let place = |(source, line): (&truby_runtime::code::Source, i32)| [source.path.as_str().into(), Value::from(line)];
    Ok(found.map(|(_, constant)| constant.location.into_iter().flat_map(place).collect()))
}

#[primitive("Module#const_missing")]
fn const_missing(cx: Cx, this: Class, name: Symbol) -> Result {
    let label = match this.id {
        builtin::OBJECT => name.to_string(),
        _ => {
            let own = cx.call_if_responds(this.into(), sym!("name"), &[])?.and_then(Value::cast::<Str>);
            format!("{}::{name}", own.map_or_else(|| cx.inspect(this.into()), Ok)?.to_text())
        }
    };
    Err(name_error(format!("uninitialized constant {label}"), name, this.into()))
}

/// The public names in `holders`. A private constant hides a later one of the same name.
fn public_names(holders: impl IntoIterator<Item = Class>) -> Array {
    let mut names = IndexMap::new();
    for holder in holders {
        for name in holder.constant_names() {
            names.entry(name).or_insert(holder.own_constant(name).is_some_and(|constant| !constant.private));
        }
    }
    names.into_iter().filter(|&(name, is_public)| is_public && name::is_constant(name)).map(|entry| entry.0).collect()
}

#[primitive("Module#constants")]
fn constants(this: Class, inherits: Option<bool>) -> Array {
    let inherited = this.ancestors().take_while(|&module| module.id != builtin::OBJECT || this.id == builtin::OBJECT);
    public_names([this].into_iter().chain(inherited.filter(|_| inherits.unwrap_or(true))))
}

fn calling_scope() -> Scope {
    frame::caller().map_or_else(Scope::top, |(code, _)| code.scope())
}

#[primitive("Module.constants")]
fn constants_in_scope(this: Class, inherits: Option<bool>) -> Array {
    if inherits.is_some() || this.id != builtin::MODULE {
        return constants(this, inherits);
    }
    public_names(Reference::Lexical(calling_scope()).holders())
}

#[primitive("Module.nesting")]
fn nesting() -> Array {
    calling_scope().nesting().collect()
}

#[primitive("Module#remove_const", private)]
fn remove_const(cx: Cx, this: Class, name: Value) -> Result {
    let name =
        name::checked(cx, this, name, name::is_constant, |name| format!("'{name}' is not allowed as a constant name"))?;
    crate::object::check_frozen(this.into())?;
    let Some(constant) = this.remove_constant(name) else {
        return Err(match Reference::Qualified(this).find(name) {
            Some(_) => name_error(format!("cannot remove {this}::{name}"), name, this.into()),
            None => not_defined(this, name),
        });
    };
    if constant.deprecated {
        warn_deprecated(cx, this, name)?;
    }
    Ok(if constant.value == Value::MISSING { Value::NIL } else { constant.value })
}

#[primitive("Module#__warn_deprecated_constant")]
fn warn_deprecated(cx: Cx, this: Class, name: Symbol) -> Result<()> {
    let holder = if this.id == builtin::OBJECT { String::new() } else { this.to_string() };
    warning::warn_deprecated(cx, format!("constant {holder}::{name} is deprecated"))
}

fn update(module: Class, name: Symbol, change: impl Fn(&mut Constant)) -> Result<()> {
    let mut constant = module.own_constant(name).ok_or_else(|| not_defined(module, name))?;
    change(&mut constant);
    module.put_constant(name, constant);
    Ok(())
}

fn update_all(cx: Cx, module: Class, names: &[Value], change: fn(&mut Constant)) -> Result<()> {
    super::check_modifiable(module)?;
    names.iter().try_for_each(|&name| update(module, cx.convert(name)?, change))
}

#[primitive("Module#private_constant")]
fn private_constant(cx: Cx, this: Class, names: &[Value]) -> Result<()> {
    update_all(cx, this, names, |constant| constant.private = true)
}

#[primitive("Module#public_constant")]
fn public_constant(cx: Cx, this: Class, names: &[Value]) -> Result<()> {
    update_all(cx, this, names, |constant| constant.private = false)
}

#[primitive("Module#deprecate_constant")]
fn deprecate_constant(cx: Cx, this: Class, names: &[Value]) -> Result<Class> {
    update_all(cx, this, names, |constant| constant.deprecated = true).map(|()| this)
}

/// Makes `name` wait for `record` to load it, unless the module has such a constant already.
#[primitive("Module#__register_autoload")]
fn register_autoload(cx: Cx, this: Class, name: Symbol, record: Value) -> Result<()> {
    if !name::is_constant(name) {
        return Err(name_error(format!("autoload must be constant name: {name}"), name, this.into()));
    }
    crate::object::check_frozen(this.into())?;
    if let Some(constant) = this.own_constant(name)
        && (constant.value != Value::MISSING || cx.call(constant.autoload, sym!("loading?"), &[])?.is_truthy())
    {
        return Ok(());
    }
    this.put_constant(name, Constant { autoload: record, ..Constant::new(Value::MISSING) });
    call_hook(cx, this, sym!("const_added"), name)
}

/// The record of the constant, if that waits to be autoloaded.
#[primitive("Module#__autoload_record")]
fn autoload_record(this: Class, name: Symbol, inherits: bool) -> Option<Value> {
    let (_, constant) = if inherits { Reference::Inherited(this) } else { Reference::Own(this) }.find(name)?;
    (constant.value == Value::MISSING).then_some(constant.autoload)
}

/// Ends the wait of a constant: it gets `value`, or else is removed.
#[primitive("Module#__settle_autoload")]
fn settle_autoload(this: Class, name: Symbol, value: Option<Value>) -> Result<()> {
    let Some(value) = value else {
        this.remove_constant(name);
        return Ok(());
    };
    update(this, name, |constant| (constant.value, constant.autoload) = (value, Value::NIL))
}

#[primitive("Primitive.calling_module")]
fn calling_module(cx: Cx) -> Result<Class> {
    cx.caller_env().map_or(Ok(builtin::OBJECT.get()), |env| Ok(env.definee()?.0))
}

/// Object, or the module that `load` has wrapped the calling file in.
#[primitive("Primitive.top_level_module")]
fn top_level_module() -> Class {
    let is_script =
        |code: &truby_runtime::Code| code.nesting().last().is_some_and(|root| root.kind == CodeKind::Script);
    frame::caller()
        .filter(|(code, _)| is_script(code))
        .map_or_else(Scope::top, |(code, _)| code.nesting().last().unwrap_or(code).scope())
        .module()
}
