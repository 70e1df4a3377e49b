//! Method and UnboundMethod. Both are plain objects whose internal field `entry` is a method entry, and `class` is
//! where the search for it began.

use crate::module::definition::undefined_method;
use crate::proc::{arity_of, location_of, parameters_of, same_closure};
use truby_runtime::class::refinement;
use truby_runtime::error::{name_error, type_error};
use truby_runtime::{
    Args, Array, Body, Class, Cx, Method, Result, Symbol, Value, Visibility, builtin, class, primitive, sym,
};

/// The entry of a Method or an UnboundMethod.
pub fn entry_of(object: Value) -> Option<Method> {
    object.field(sym!("%entry"))?.cast()
}

fn entry(object: Value) -> Result<Method> {
    entry_of(object).ok_or_else(|| type_error(format!("uninitialized {}", object.class())))
}

fn bound(method: Method, receiver: Value, class: Class) -> Value {
    let object = method.bind(receiver);
    object.init_field(sym!("%class"), class);
    object
}

fn unbound(method: Method, class: Class) -> Value {
    let object = class!("UnboundMethod").allocate_object();
    object.init_field(sym!("%entry"), method);
    object.init_field(sym!("%class"), class);
    object
}

/// The method that `name` finds in `class`. One whose visibility was changed on the way belongs to who changed it.
fn find(class: Class, name: Symbol) -> Option<Method> {
    let method = refinement::find_in_class_for_caller(class, name).or_else(|| class.find_method(name))?;
    match class.ancestors().find_map(|module| module.own_method(name)) {
        Some(first) if matches!(first.body, Body::Inherited) => Some(method.changed(|data| data.owner = first.owner)),
        _ => Some(method),
    }
}

fn check_public(class: Class, method: Method) -> Result<Method> {
    let visibility = match method.visibility {
        Visibility::Public => return Ok(method),
        Visibility::Protected => "protected",
        Visibility::Private => "private",
    };
    let (name, kind) = (method.name, class.keyword());
    Err(name_error(format!("method '{name}' for {kind} '{class}' is {visibility}"), name, class.into()))
}

/// A Method that calls `method_missing`, if the receiver says that this would work.
fn promised(cx: Cx, receiver: Value, name: Symbol, include_private: bool) -> Result<Option<Value>> {
    let class = receiver.dispatch_class();
    let hook = class.find_method(sym!("respond_to_missing?"));
    let asked = hook.map(|hook| cx.call_method(hook, receiver, Args::new(&[name.into(), include_private.into()])));
    if !asked.transpose()?.is_some_and(Value::is_truthy) {
        return Ok(None);
    }
    Ok(Some(bound(Method::define(class, name, Visibility::Public, Body::Undefined), receiver, class)))
}

#[primitive("Kernel#method")]
fn method(cx: Cx, this: Value, name: Symbol) -> Result {
    let class = this.dispatch_class();
    match find(class, name) {
        Some(method) => Ok(bound(method, this, class)),
        None => promised(cx, this, name, true)?.ok_or_else(|| undefined_method(class, name)),
    }
}

#[primitive("Kernel#public_method")]
fn public_method(cx: Cx, this: Value, name: Symbol) -> Result {
    let class = this.dispatch_class();
    match find(class, name) {
        Some(method) => Ok(bound(check_public(class, method)?, this, class)),
        None => promised(cx, this, name, false)?.ok_or_else(|| undefined_method(class, name)),
    }
}

#[primitive("Kernel#singleton_method")]
fn singleton_method(cx: Cx, this: Value, name: Symbol) -> Result {
    let singleton = this.existing_singleton_class();
    match singleton.and_then(|class| find(class, name).filter(|method| class.own_ancestors().contains(&method.owner))) {
        Some(method) => Ok(bound(method, this, this.dispatch_class())),
        None => {
            let message = format!("undefined singleton method '{name}' for {}", cx.inspect(this)?.to_text());
            Err(name_error(message, name, this))
        }
    }
}

#[primitive("Module#instance_method")]
fn instance_method(this: Class, name: Symbol) -> Result {
    Ok(unbound(find(this, name).ok_or_else(|| undefined_method(this, name))?, this))
}

#[primitive("Module#public_instance_method")]
fn public_instance_method(this: Class, name: Symbol) -> Result {
    Ok(unbound(check_public(this, find(this, name).ok_or_else(|| undefined_method(this, name))?)?, this))
}

fn receiver_of(object: Value) -> Value {
    object.field(sym!("%receiver")).into()
}

fn searched_class(object: Value) -> Result<Class> {
    Ok(object.field(sym!("%class")).and_then(Value::cast).unwrap_or(entry(object)?.owner))
}

#[primitive("Method#call", "Method#[]", "Method#===")]
fn invoke(cx: Cx, this: Value, args: Args) -> Result {
    cx.call_method(entry(this)?, receiver_of(this), args)
}

#[primitive("Method#unbind")]
fn unbind(this: Value) -> Result {
    Ok(unbound(entry(this)?, searched_class(this)?))
}

fn bindable(object: Value, receiver: Value) -> Result<Method> {
    let method = entry(object)?;
    match method.owner {
        owner if owner.is_module() || receiver.is_a(owner) => Ok(method),
        owner if owner.attached().is_some() => Err(type_error("singleton method called for a different object")),
        owner => Err(type_error(format!("bind argument must be an instance of {owner}"))),
    }
}

#[primitive("UnboundMethod#bind")]
fn bind(this: Value, receiver: Value) -> Result {
    Ok(bound(bindable(this, receiver)?, receiver, receiver.dispatch_class()))
}

#[primitive("UnboundMethod#bind_call")]
fn bind_call(cx: Cx, this: Value, receiver: Value, args: Args) -> Result {
    cx.call_method(bindable(this, receiver)?, receiver, args)
}

#[primitive("Method#name", "UnboundMethod#name")]
fn name(this: Value) -> Result<Symbol> {
    Ok(entry(this)?.name)
}

#[primitive("Method#original_name", "UnboundMethod#original_name")]
fn original_name(this: Value) -> Result<Symbol> {
    let method = entry(this)?;
    Ok(if method.original_name.is_internal() { method.name } else { method.original_name })
}

#[primitive("Method#owner", "UnboundMethod#owner")]
fn owner(this: Value) -> Result<Class> {
    Ok(entry(this)?.owner)
}

/// Where the method was defined, which for an alias is not its owner.
#[primitive("Method#__origin", "UnboundMethod#__origin")]
fn origin(this: Value) -> Result<Class> {
    Ok(entry(this)?.origin)
}

/// How many arguments a method takes that has no parameters to show, as in CRuby's C. `None` is any number.
fn fixed_count(method: Method) -> Option<usize> {
    match method.body {
        Body::Reader(_) => Some(0),
        Body::Writer(_) => Some(1),
        Body::Primitive(primitive) => (primitive.arity.least == primitive.arity.most && !primitive.arity.keywords)
            .then_some(primitive.arity.least),
        _ => method.code().and_then(|code| usize::try_from(arity_of(code, true)).ok()),
    }
}

/// The Method that a `define_method` body was made of by `to_proc`.
fn wrapped(method: Method) -> Method {
    let Body::Block(block) = method.body else { return method };
    block.field(sym!("%method")).and_then(entry_of).map_or(method, wrapped)
}

fn shown_code(method: Method) -> Option<&'static truby_runtime::Code> {
    method.code().filter(|code| !code.source.is_core || code.symbol.is_some())
}

fn arity_of_entry(method: Method) -> i64 {
    let method = wrapped(method);
    shown_code(method).map_or_else(|| fixed_count(method).map_or(-1, |count| count as i64), |code| arity_of(code, true))
}

#[primitive("Method#arity", "UnboundMethod#arity")]
fn arity(this: Value) -> Result<i64> {
    entry(this).map(arity_of_entry)
}

#[primitive("Primitive.method_arity")]
fn method_arity(receiver: Value, name: Symbol) -> Option<i64> {
    receiver.class_id().find_method(name).map(arity_of_entry)
}

#[primitive("Method#parameters", "UnboundMethod#parameters")]
fn parameters(this: Value) -> Result<Array> {
    let method = wrapped(entry(this)?);
    Ok(shown_code(method).map(|code| parameters_of(code, true)).unwrap_or_else(|| {
        let (kind, count) = fixed_count(method).map_or((sym!("rest"), 1), |count| (sym!("req"), count));
        (0..count).map(|_| Array::from_slice(&[kind.into()])).collect()
    }))
}

#[primitive("Method#source_location", "UnboundMethod#source_location")]
fn source_location(this: Value) -> Result<Option<Array>> {
    let method = wrapped(entry(this)?);
    let place = method.location.get().or(method.code().map(|code| (code, code.line)));
    Ok(place.and_then(|(code, line)| location_of(code, line)))
}

#[primitive("Method#super_method", "UnboundMethod#super_method")]
fn super_method(this: Value) -> Result<Option<Value>> {
    let (method, class) = (entry(this)?, searched_class(this)?);
    let rebind =
        |next| if this.is_a(builtin::METHOD) { bound(next, receiver_of(this), class) } else { unbound(next, class) };
    Ok(class.lookup_super(method).method.map(rebind))
}

/// Whether two entries run the same thing.
pub fn same_body(a: Method, b: Method) -> bool {
    match (a.body, b.body) {
        (Body::Primitive(a), Body::Primitive(b)) => std::ptr::eq(a, b),
        (Body::Reader(a), Body::Reader(b)) | (Body::Writer(a), Body::Writer(b)) => a == b,
        (Body::Block(a), Body::Block(b)) => same_closure(a, b),
        (Body::Lazy(a), Body::Lazy(b)) => std::ptr::eq(a, b),
        (Body::Undefined, Body::Undefined) => a.name == b.name,
        (a, b) => a.written_code().zip(b.written_code()).is_some_and(|(a, b)| std::ptr::eq(a.outline, b.outline)),
    }
}

#[primitive("Method#==", "Method#eql?", "UnboundMethod#==", "UnboundMethod#eql?")]
fn equals(this: Value, other: Value) -> Result<bool> {
    let own = entry(this)?;
    let alike = this.class() == other.class() && receiver_of(this) == receiver_of(other);
    Ok(alike && entry_of(other).is_some_and(|other| own.origin == other.origin && same_body(own, other)))
}

#[primitive("Method#hash", "UnboundMethod#hash")]
fn hash(this: Value) -> Result<i64> {
    let method = entry(this)?;
    let body = match method.body {
        Body::Primitive(primitive) => std::ptr::from_ref(primitive) as u64,
        Body::Reader(field) | Body::Writer(field) => field.value().bits(),
        _ => method.code().map_or(0, |code| std::ptr::from_ref(code.outline) as u64),
    };
    Ok(std::hash::BuildHasher::hash_one(&truby_runtime::vm().hasher, (body, receiver_of(this))) as i64 >> 2)
}
