//! Defining, aliasing and removing methods, with the checks, warnings and hooks that Ruby has for that.

use super::{call_hook, check_modifiable, visibility};
use crate::{name, warning};
use truby_runtime::error::{name_error, type_error, wrong_type};
use truby_runtime::{
    Array, Block, Body, Class, Cx, Method, Proc, Result, Symbol, Unwind, Value, Visibility, builtin, primitive, sym,
};

#[derive(Clone, Copy)]
enum Event {
    Added,
    Removed,
    Undefined,
}

fn announce(cx: Cx, owner: Class, event: Event, name: Symbol) -> Result<()> {
    let (plain, singleton) = match event {
        Event::Added => (sym!("method_added"), sym!("singleton_method_added")),
        Event::Removed => (sym!("method_removed"), sym!("singleton_method_removed")),
        Event::Undefined => (sym!("method_undefined"), sym!("singleton_method_undefined")),
    };
    match owner.attached() {
        _ if name.is_internal() => Ok(()),
        Some(object) => call_hook(cx, object, singleton, name),
        None => call_hook(cx, owner, plain, name),
    }
}

/// Whether a program is unlikely to survive losing the method.
fn is_vital(name: Symbol) -> bool {
    matches!(name.bytes(), b"object_id" | b"__id__" | b"__send__")
}

pub fn is_always_private(name: Symbol) -> bool {
    let name = name.bytes();
    matches!(
        name,
        b"initialize" | b"initialize_copy" | b"initialize_clone" | b"initialize_dup" | b"respond_to_missing?"
    )
}

fn warn_of_replacing(cx: Cx, method: Method) -> Result<()> {
    let (owner, name) = (method.owner, method.name);
    let has_body = |method: &Method| !matches!(method.body, Body::Undefined | Body::Inherited);
    let replaced = owner.own_method(name).filter(has_body);
    if let Some(old) = replaced.filter(|_| has_body(&method) && warning::is_verbose()) {
        let has_alias = owner.own_methods().iter().any(|other| other.name != name && other.original_name == name);
        if old.original_name == name && !old.is_alias && !has_alias && !crate::method::same_body(old, method) {
            warning::warn(cx, format!("method redefined; discarding old {name}"))?;
            if let Some(code) = old.code().filter(|_| !old.is_core()) {
                warning::note_previous_definition(cx, name, &code.source.path, code.line)?;
            }
        }
    }
    let is_risky = if is_vital(name) {
        owner.find_method(name).is_some_and(Method::is_core)
    } else {
        owner.id == builtin::OBJECT && name == sym!("initialize")
    };
    if is_risky && matches!(method.body, Body::Ruby(_) | Body::Draft(_) | Body::Block(_)) && !method.is_core() {
        return match is_vital(name) {
            true => warning::warn(cx, format!("redefining '{name}' may cause serious problems")),
            false => warning::warn(cx, "redefining Object#initialize may cause infinite loop"),
        };
    }
    Ok(())
}

/// Puts `method` into the table of its owner, as `def` does.
pub fn add(cx: Cx, method: Method) -> Result<()> {
    let (owner, name) = (method.owner, method.name);
    check_modifiable(owner)?;
    warn_of_replacing(cx, method)?;
    let hides = method.visibility != Visibility::Private && owner.attached().is_none() && is_always_private(name);
    owner.add_method(if hides { method.changed(|data| data.visibility = Visibility::Private) } else { method });
    announce(cx, owner, Event::Added, name)
}

/// Adds a copy of `method` to the singleton class of its owner, as `module_function` does.
pub fn add_module_function(cx: Cx, module: Class, method: Method) -> Result<()> {
    let owner = module.metaclass();
    add(cx, method.changed(|data| (data.owner, data.origin, data.visibility) = (owner, owner, Visibility::Public)))
}

/// The error for a method that `module` was asked about and does not have.
pub fn undefined_method(module: Class, name: Symbol) -> Unwind {
    let kind = module.keyword();
    name_error(format!("undefined method '{name}' for {kind} '{module}'"), name, module.into())
}

/// The method that `alias` or `private` in `module` means by `name`. A module also sees those of Object.
pub fn existing(module: Class, name: Symbol) -> Result<Method> {
    let fallback = || match module.refined() {
        Some(refined) => refined.find_method(name),
        None => builtin::OBJECT.find_method(name).filter(|_| module.is_module()),
    };
    module.find_method(name).or_else(fallback).ok_or_else(|| undefined_method(module, name))
}

#[primitive("Module#alias_method")]
pub fn alias(cx: Cx, this: Class, new: Symbol, old: Symbol) -> Result<Symbol> {
    check_modifiable(this)?;
    add(cx, existing(this, old)?.changed(|data| (data.name, data.owner, data.is_alias) = (new, this, true)))
        .map(|()| new)
}

fn warn_of_losing(cx: Cx, verb: &str, name: Symbol) -> Result<()> {
    let is_risky = is_vital(name) || name == sym!("initialize");
    if is_risky { warning::warn(cx, format!("{verb} '{name}' may cause serious problems")) } else { Ok(()) }
}

/// What `undef name` does in `module`.
pub fn undefine(cx: Cx, module: Class, name: Symbol) -> Result<()> {
    check_modifiable(module)?;
    warn_of_losing(cx, "undefining", name)?;
    if module.find_method(name).is_none() {
        let named = module.attached().and_then(Value::cast).unwrap_or(module);
        return Err(undefined_method(named, name));
    }
    module.add_method(Method::define(module, name, Visibility::Public, Body::Undefined));
    announce(cx, module, Event::Undefined, name)
}

#[primitive("Module#undef_method")]
fn undef_method(cx: Cx, this: Class, names: &[Value]) -> Result<Class> {
    names.iter().try_for_each(|&name| undefine(cx, this, cx.convert(name)?)).map(|()| this)
}

#[primitive("Module#remove_method")]
fn remove_method(cx: Cx, this: Class, names: &[Value]) -> Result<Class> {
    for &name in names {
        let name = cx.convert(name)?;
        check_modifiable(this)?;
        warn_of_losing(cx, "removing", name)?;
        if this.own_method(name).is_none_or(|method| matches!(method.body, Body::Undefined)) {
            return Err(name_error(format!("method '{name}' not defined in {this}"), name, this.into()));
        }
        this.remove_method(name);
        announce(cx, this, Event::Removed, name)?;
    }
    Ok(this)
}

fn affixed(prefix: &[u8], name: Symbol, suffix: &[u8]) -> Symbol {
    Symbol::from_bytes(&[prefix, name.bytes(), suffix].concat(), name.encoding())
}

fn define_attributes(cx: Cx, module: Class, names: &[Value], reads: bool, writes: bool) -> Result<Array> {
    let (visibility, _) = visibility::default_for(cx, module)?;
    let defined = Array::empty();
    for &given in names {
        let name =
            name::checked(cx, module, given, Symbol::is_identifier, |name| format!("invalid attribute name '{name}'"))?;
        let field = affixed(b"@", name, b"");
        let reader = reads.then_some((name, Body::Reader(field)));
        for (name, body) in reader.into_iter().chain(writes.then(|| (affixed(b"", name, b"="), Body::Writer(field)))) {
            let method = Method::define(module, name, visibility, body);
            method.location.set(method, truby_runtime::frame::caller());
            add(cx, method)?;
            defined.push(name);
        }
    }
    Ok(defined)
}

#[primitive("Module#attr_reader")]
fn attr_reader(cx: Cx, this: Class, names: &[Value]) -> Result<Array> {
    define_attributes(cx, this, names, true, false)
}

#[primitive("Module#attr_writer")]
fn attr_writer(cx: Cx, this: Class, names: &[Value]) -> Result<Array> {
    define_attributes(cx, this, names, false, true)
}

#[primitive("Module#attr_accessor")]
fn attr_accessor(cx: Cx, this: Class, names: &[Value]) -> Result<Array> {
    define_attributes(cx, this, names, true, true)
}

#[primitive("Module#attr")]
fn attr(cx: Cx, this: Class, names: &[Value]) -> Result<Array> {
    let &[name, writes @ (Value::TRUE | Value::FALSE)] = names else { return attr_reader(cx, this, names) };
    warning::warn_deprecated(cx, "optional boolean argument is obsoleted")?;
    define_attributes(cx, this, &[name], true, writes.is_truthy())
}

/// The entry that `define_method` makes of a Proc, a Method or an UnboundMethod.
fn entry_for(owner: Class, name: Symbol, visibility: Visibility, body: Value) -> Result<Method> {
    if let Some(block) = body.cast::<Proc>() {
        return Ok(Method::define(owner, name, visibility, Body::Block(block)));
    }
    let Some(source) = crate::method::entry_of(body) else {
        let given = body.class();
        return Err(wrong_type(given, "Proc/Method/UnboundMethod"));
    };
    if !source.owner.is_module() && !owner.inherits(source.owner) {
        return Err(type_error(match source.owner.attached() {
            Some(_) => "can't bind singleton method to a different class".into(),
            None => format!("bind argument must be a subclass of {}", source.owner),
        }));
    }
    Ok(source.changed(|data| {
        (data.name, data.owner, data.origin, data.occurrence, data.visibility) = (name, owner, owner, 0, visibility);
    }))
}

fn body_of(body: Option<Value>, block: Block) -> Result {
    body.map_or_else(|| crate::proc::given(block.0).map(Value::from), Ok)
}

#[primitive("Module#define_method")]
fn define_method(cx: Cx, this: Class, name: Symbol, body: Option<Value>, block: Block) -> Result<Symbol> {
    let (visibility, is_module_function) = visibility::default_for(cx, this)?;
    let method = entry_for(this, name, visibility, body_of(body, block)?)?;
    add(cx, method)?;
    if is_module_function {
        add_module_function(cx, this, method)?;
    }
    Ok(name)
}

#[primitive("Kernel#define_singleton_method")]
fn define_singleton_method(cx: Cx, this: Value, name: Symbol, body: Option<Value>, block: Block) -> Result<Symbol> {
    add(cx, entry_for(this.singleton_class()?, name, Visibility::Public, body_of(body, block)?)?).map(|()| name)
}

#[primitive("Module#ruby2_keywords", private)]
fn ruby2_keywords(cx: Cx, this: Class, names: &[Value]) -> Result<()> {
    check_modifiable(this)?;
    for &name in names {
        let name = cx.convert(name)?;
        existing(this, name)?;
        let obstacle = match this.own_method(name).map(|method| method.code()) {
            None => "can only set in method defining module",
            Some(None) => "method not defined in Ruby",
            Some(Some(code)) if crate::proc::mark_ruby2_keywords(code) => {
                // A new entry makes the call sites plan their arguments again.
                this.own_method(name).into_iter().for_each(|method| this.add_method(method.changed(|_| {})));
                continue;
            }
            Some(Some(_)) => "method accepts keywords or post arguments or method does not accept argument splat",
        };
        warning::warn(cx, format!("Skipping set of ruby2_keywords flag for {name} ({obstacle})"))?;
    }
    Ok(())
}
