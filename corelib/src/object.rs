//! What every object can do: identity, sending, freezing and questions about its class.

mod copy;
mod identity;
mod variables;

pub use identity::object_id;
use truby_runtime::call::Missing;
use truby_runtime::class::refinement;
use truby_runtime::convert::Exact;
use truby_runtime::error::{self, argument_error, type_error};
use truby_runtime::{Args, Class, Cx, Kind, Result, Symbol, Value, Visibility, primitive, sym};

#[primitive("BasicObject#initialize", private)]
fn initialize() {}

#[primitive("BasicObject#==", "BasicObject#equal?", "Kernel#eql?", "Module#==")]
#[primitive("NilClass#===", "TrueClass#===", "FalseClass#===")]
fn is_identical(this: Value, other: Value) -> bool {
    this == other
}

#[primitive("BasicObject#!")]
fn not(this: Value) -> bool {
    !this.is_truthy()
}

#[primitive("BasicObject#!=")]
fn not_equal(cx: Cx, this: Value, other: Value) -> Result<bool> {
    Ok(!cx.call(this, sym!("=="), &[other])?.is_truthy())
}

#[primitive("Kernel#nil?", "NilClass#nil?")]
fn is_nil(this: Value) -> bool {
    this.is_nil()
}

fn method_name(cx: Cx, args: Args) -> Result<Symbol> {
    cx.convert(*args.values.first().ok_or_else(|| argument_error("no method name given"))?)
}

#[primitive("BasicObject#__send__", "Kernel#send")]
fn send(cx: Cx, this: Value, args: Args) -> Result {
    let name = method_name(cx, args)?;
    match refinement::find_for_caller(this, name) {
        Some(method) => cx.call_method(method, this, args.skip(1)),
        None => cx.send(this, name, args.skip(1)),
    }
}

#[primitive("Kernel#public_send")]
fn public_send(cx: Cx, this: Value, args: Args) -> Result {
    let name = method_name(cx, args)?;
    match refinement::find_for_caller(this, name).filter(|method| method.visibility == Visibility::Public) {
        Some(method) => cx.call_method(method, this, args.skip(1)),
        None => cx.send_from(None, this, name, args.skip(1)),
    }
}

#[primitive("BasicObject#method_missing", private)]
fn method_missing(this: Value, arguments: &[Value]) -> Result {
    let name = arguments.first().and_then(|name| name.cast()).ok_or_else(|| argument_error("no method name given"))?;
    Err(Missing::latest().raise(this, name, &arguments[1..]))
}

#[primitive("Kernel#respond_to?")]
fn respond_to(cx: Cx, this: Value, name: Symbol, include_private: Option<bool>) -> Result<bool> {
    let include_private = include_private.unwrap_or(false);
    match refinement::find_for_caller(this, name) {
        Some(method) => Ok(include_private || method.visibility == Visibility::Public),
        None => cx.responds_by_default(this, name, include_private),
    }
}

#[primitive("Kernel#respond_to_missing?", private)]
fn respond_to_missing(_name: Value, _include_private: Value) -> bool {
    false
}

#[primitive("Kernel#class", "BasicObject#__class")]
fn class(this: Value) -> Class {
    this.class()
}

#[primitive("Kernel#singleton_class")]
fn singleton_class(this: Value) -> Result<Class> {
    crate::class::singleton_class(this)
}

fn class_or_module(value: Value) -> Result<Class> {
    value.cast().ok_or_else(|| type_error("class or module required"))
}

#[primitive("Kernel#is_a?", "Kernel#kind_of?")]
fn is_a(this: Value, module: Value) -> Result<bool> {
    Ok(this.is_a(class_or_module(module)?))
}

#[primitive("Kernel#instance_of?")]
fn is_instance_of(this: Value, class: Value) -> Result<bool> {
    Ok(this.class() == class_or_module(class)?)
}

#[primitive("Kernel#freeze", "Kernel#__freeze")]
fn freeze(this: Value) -> Value {
    std::iter::successors(Some(this), |object| object.existing_singleton_class().map(Value::from)).for_each(|object| {
        object.freeze();
    });
    this
}

#[primitive("Kernel#frozen?", "BasicObject#__frozen?")]
pub fn is_frozen(this: Value) -> bool {
    // Numbers are frozen from birth, and a singleton class is frozen with its object.
    this.is_frozen()
        || this.as_float().is_some()
        || this.as_bignum().is_some()
        || this.cast::<Class>().is_some_and(|class| class.attached().is_some_and(is_frozen))
}

#[primitive("Kernel#to_s")]
fn to_s(this: Value) -> String {
    error::default_inspect(this)
}

/// Raises `FrozenError` if [`is_frozen`].
pub fn check_frozen(value: Value) -> Result<()> {
    if is_frozen(value) { Err(error::frozen(value)) } else { Ok(()) }
}

#[primitive("Primitive.main")]
fn main_object() -> Value {
    truby_runtime::builtin::main_object()
}

/// The error of an `initialize_copy` whose original is of another class.
#[cold]
pub fn different_class() -> truby_runtime::Unwind {
    type_error("initialize_copy should take same class object")
}

/// Makes an IO an instance of another class of IO, as `reopen` does.
#[primitive("Primitive.change_class")]
fn change_class(io: Value, class: Exact<Class>) {
    if io.has_kind(Kind::Object) {
        io.change_class(class.0);
    }
}
