//! The `coerce` protocol, by which an operator meets an operand that it does not know.

use truby_runtime::error::type_error;
use truby_runtime::{Array, Cx, Kind, Result, Symbol, Unwind, Value, primitive, sym};

/// How errors name an operand: by its text if that is short, or else by its class.
pub fn describe(cx: Cx, value: Value) -> Result<String> {
    Ok(match value.kind() {
        Kind::Immediate | Kind::Float => cx.inspect(value)?.to_text().into_owned(),
        _ => value.class().to_string(),
    })
}

fn cannot_coerce(cx: Cx, this: Value, other: Value) -> Unwind {
    describe(cx, other)
        .map_or_else(|unwind| unwind, |name| type_error(format!("{name} can't be coerced into {}", this.class())))
}

fn to_pair(result: Value) -> Result<(Value, Value)> {
    match result.cast().map(Array::as_slice) {
        Some(&[a, b]) => Ok((a, b)),
        _ => Err(type_error("coerce must return [x, y]")),
    }
}

fn pair(cx: Cx, this: Value, other: Value) -> Result<(Value, Value)> {
    to_pair(cx.call_if_responds(other, sym!("coerce"), &[this])?.ok_or_else(|| cannot_coerce(cx, this, other))?)
}

#[primitive("Primitive.coerce")]
fn coerce(cx: Cx, number: Value, other: Value) -> Result<Array> {
    pair(cx, number, other).map(|(a, b)| Array::from_slice(&[a, b]))
}

/// For arithmetic: an operand that cannot be coerced raises `TypeError`.
#[cold]
#[primitive("Primitive.coerce_operation")]
pub fn operation(cx: Cx, number: Value, operator: Symbol, other: Value) -> Result {
    let (a, b) = pair(cx, number, other)?;
    cx.call(a, operator, &[b])
}

/// For `&`, `|` and `^`: what the coercion gives must have the operator too.
#[cold]
pub fn bitwise(cx: Cx, number: Value, operator: Symbol, other: Value) -> Result {
    let (a, b) = pair(cx, number, other)?;
    cx.call_if_responds(a, operator, &[b])?.and_then(Value::non_nil).ok_or_else(|| cannot_coerce(cx, number, other))
}

/// For `<=>`: an operand that cannot be coerced gives `nil`.
#[cold]
#[primitive("Primitive.coerce_comparison")]
pub fn comparison(cx: Cx, number: Value, operator: Symbol, other: Value) -> Result {
    match cx.call_if_responds(other, sym!("coerce"), &[number])?.and_then(Value::non_nil) {
        Some(result) => to_pair(result).and_then(|(a, b)| cx.call(a, operator, &[b])),
        None => Ok(Value::NIL),
    }
}

/// For `<` and the like: an operand that cannot be coerced raises `ArgumentError`.
#[cold]
pub fn relation(cx: Cx, number: Value, operator: Symbol, other: Value) -> Result {
    match comparison(cx, number, operator, other)?.non_nil() {
        Some(result) => Ok(result),
        None => crate::conversion::comparison_failed(cx, number, other),
    }
}
