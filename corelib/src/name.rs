//! Checking the names that programs give to reflection.

use truby_runtime::{Cx, Result, Symbol, Value, builtin, error, sym};

pub fn is_constant(name: Symbol) -> bool {
    let is_capital = |first: char| first.is_uppercase() || !first.is_lowercase() && !first.to_lowercase().eq([first]);
    name.is_identifier() && name.to_text().starts_with(is_capital)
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
