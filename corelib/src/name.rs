//! Which names are those of constants, instance variables and so on, for reflection to check.

use truby_runtime::{Cx, Result, Symbol, Value, builtin, error, sym};

fn is_word(bytes: &[u8]) -> bool {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    bytes.first().is_some_and(|first| !first.is_ascii_digit()) && bytes.iter().all(is_letter)
}

/// Whether it could name a local variable or a constant.
pub fn is_identifier(name: Symbol) -> bool {
    is_word(name.bytes())
}

pub fn is_constant(name: Symbol) -> bool {
    let is_capital = |first: char| first.is_uppercase() || !first.is_lowercase() && !first.to_lowercase().eq([first]);
    is_identifier(name) && name.to_text().starts_with(is_capital)
}

pub fn is_instance_variable(name: Symbol) -> bool {
    name.bytes().strip_prefix(b"@").is_some_and(is_word)
}

pub fn is_class_variable(name: Symbol) -> bool {
    name.bytes().strip_prefix(b"@@").is_some_and(is_word)
}

/// `given` as a name that `is_valid`. Otherwise raises a `NameError` about `receiver`.
pub fn checked(
    cx: Cx,
    receiver: impl Into<Value>,
    given: Value,
    is_valid: fn(Symbol) -> bool,
    message: fn(Symbol) -> String,
) -> Result<Symbol> {
    let name = cx.convert(given)?;
    if is_valid(name) {
        return Ok(name);
    }
    let fields = [(sym!("%name"), given), (sym!("%receiver"), receiver.into())];
    Err(error::raise_with(builtin::NAME_ERROR, message(name), &fields))
}
