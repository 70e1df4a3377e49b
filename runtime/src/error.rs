//! Raising the errors that the runtime itself detects. None of this runs Ruby code.
//!
//! An exception is a plain object. Its internal fields are `message`, `locations` (a [`Backtrace`]), `cause`, and
//! what its class adds, such as `name` and `receiver`.

use crate::backtrace::Backtrace;
use crate::unwind::Pending;
use crate::{Class, Str, Symbol, Unwind, Value, builtin, sym, vm};

/// Raises a new exception of `class`.
#[cold]
pub fn raise(class: impl Into<Class>, message: impl AsRef<str>) -> Unwind {
    raise_with(class, message, &[])
}

/// Raises a new exception that has further internal fields.
#[cold]
pub fn raise_with(class: impl Into<Class>, message: impl AsRef<str>, fields: &[(Symbol, Value)]) -> Unwind {
    let exception = class.into().allocate_object();
    exception.init_field(sym!("%message"), Str::utf8(message.as_ref()));
    exception.init_field(sym!("%locations"), Backtrace::capture());
    exception.init_field(sym!("%cause"), vm().error_info.get());
    fields.iter().for_each(|&(name, value)| exception.init_field(name, value));
    Pending::Raise(exception).start()
}

#[cold]
pub fn type_error(message: impl AsRef<str>) -> Unwind {
    raise(builtin::TYPE_ERROR, message)
}

#[cold]
pub fn wrong_type(given: impl std::fmt::Display, expected: &str) -> Unwind {
    type_error(format!("wrong argument type {given} (expected {expected})"))
}

#[cold]
pub fn argument_error(message: impl AsRef<str>) -> Unwind {
    raise(builtin::ARGUMENT_ERROR, message)
}

#[cold]
pub fn name_error(message: impl AsRef<str>, name: Symbol, receiver: Value) -> Unwind {
    raise_with(builtin::NAME_ERROR, message, &[(sym!("%name"), name.into()), (sym!("%receiver"), receiver)])
}

#[cold]
pub fn stack_is_full() -> Unwind {
    raise(builtin::SYSTEM_STACK_ERROR, "stack level too deep")
}

/// It has no backtrace: compiled code allocates in places from which the stack cannot be walked.
#[cold]
pub fn no_memory() -> Unwind {
    let exception = builtin::NO_MEMORY_ERROR.get().allocate_object();
    exception.init_field(sym!("%message"), Str::utf8("failed to allocate memory"));
    Pending::Raise(exception).start()
}

/// The message needs `inspect`, so the field `frozen` asks `FrozenError` to add that when the message is read.
#[cold]
pub fn frozen(receiver: Value) -> Unwind {
    let message = format!("can't modify frozen {}: ", receiver.class());
    raise_with(builtin::FROZEN_ERROR, message, &[(sym!("%receiver"), receiver), (sym!("%frozen"), Value::TRUE)])
}

/// For a value that lacks the `method` that would convert it to a `target`.
#[cold]
pub fn inconvertible(value: Value, method: Symbol, target: &str) -> Unwind {
    let implicit =
        matches!(method.bytes(), b"to_int" | b"to_str" | b"to_ary" | b"to_hash" | b"to_sym" | b"to_proc" | b"to_io");
    let failure = if implicit { "no implicit conversion of" } else { "can't convert" };
    type_error(format!("{failure} {} into {target}", type_name(value)))
}

/// `most` is `usize::MAX` when there is no limit.
pub fn arity_message(given: usize, least: usize, most: usize) -> String {
    let expected = match most {
        usize::MAX => format!("{least}+"),
        _ if least == most => least.to_string(),
        _ => format!("{least}..{most}"),
    };
    format!("wrong number of arguments (given {given}, expected {expected})")
}

/// How conversion errors name a value: `nil`, `true`, `false`, or its class.
pub fn type_name(value: Value) -> String {
    match value {
        Value::NIL | Value::TRUE | Value::FALSE => format!("{value:?}"),
        _ => value.class().to_string(),
    }
}

/// How `NoMethodError` and `NameError` name a receiver.
pub fn describe_receiver(value: Value) -> String {
    match value {
        Value::NIL | Value::TRUE | Value::FALSE => format!("{value:?}"),
        _ if value == builtin::main_object() => "main".into(),
        _ if let Some(class) = value.cast::<Class>() => {
            format!("{} {class}", class.keyword())
        }
        _ if value.dispatch_class().attached().is_some() => default_inspect(value),
        _ => format!("an instance of {}", value.class()),
    }
}

/// What `Kernel#to_s` gives.
pub fn default_inspect(value: Value) -> String {
    format!("#<{}:0x{:016x}>", value.class(), value.bits())
}
