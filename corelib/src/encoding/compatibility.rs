//! Which encoding two pieces of text have when they are put together.

use super::{Charset, from_object};
use truby_runtime::{Cx, Encoding, Result, Str, Symbol, Unwind, Value, builtin, class, primitive, raise, sym};

/// The encoding of `a` followed by `b`. It raises `Encoding::CompatibilityError` if there is none.
#[inline(always)]
pub fn compatible(a: Str, b: Str) -> Result<Encoding> {
    if a.encoding() == b.encoding() {
        return Ok(a.encoding());
    }
    try_compatible(a, b).ok_or_else(|| incompatible(a.encoding(), b.encoding()))
}

pub fn try_compatible(a: Str, b: Str) -> Option<Encoding> {
    let (first, second) = (a.encoding(), b.encoding());
    if first == second || b.is_empty() {
        Some(first)
    } else if a.is_empty() {
        Some(if first.is_ascii_compatible() && b.is_ascii() { first } else { second })
    } else if !first.is_ascii_compatible() || !second.is_ascii_compatible() {
        None
    } else if b.is_ascii() {
        Some(first)
    } else {
        a.is_ascii().then_some(second)
    }
}

#[cold]
pub fn incompatible(a: Encoding, b: Encoding) -> Unwind {
    compatibility_error(format!("incompatible character encodings: {} and {}", a.shown_name(), b.shown_name()))
}

#[cold]
pub fn compatibility_error(message: impl AsRef<str>) -> Unwind {
    raise(class!("Encoding::CompatibilityError"), message)
}

fn encoding_of(cx: Cx, value: Value) -> Result<Option<Encoding>> {
    Ok(match value {
        _ if let Some(string) = value.cast::<Str>() => Some(string.encoding()),
        _ if let Some(symbol) = value.cast::<Symbol>() => Some(symbol.encoding()),
        _ if value.is_a(builtin::REGEXP) => from_object(cx.call(value, sym!("encoding"), &[])?),
        _ => from_object(value),
    })
}

#[primitive("Encoding.compatible?")]
fn are_compatible(cx: Cx, a: Value, b: Value) -> Result<Option<Value>> {
    let (Some(first), Some(second)) = (encoding_of(cx, a)?, encoding_of(cx, b)?) else { return Ok(None) };
    let common = match (a.cast::<Str>(), b.cast::<Str>()) {
        (Some(a), Some(b)) => try_compatible(a, b),
        (_, b) if first == second || b.is_some_and(Str::is_empty) => Some(first),
        _ if !first.is_ascii_compatible() || !second.is_ascii_compatible() => None,
        (_, None) if second == Encoding::US_ASCII => Some(first),
        (None, _) if first == Encoding::US_ASCII => Some(second),
        (Some(a), None) => a.is_ascii().then_some(second),
        (None, b) => b.is_some_and(Str::is_ascii).then_some(second),
    };
    Ok(common.map(Charset::object))
}
