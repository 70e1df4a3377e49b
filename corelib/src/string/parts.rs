//! Bytes, characters and code points: all at once, or one at an offset for the loops in Ruby.

use super::Offset;
use crate::encoding::{Charset, Scheme, Start, Text, invalid};
use truby_runtime::{Array, Result, Str, primitive};

/// The code point at `offset` and its size. Where each byte is a character, none is invalid.
#[inline]
fn lenient_code_point(string: Str, offset: usize) -> Result<(u32, usize)> {
    if string.is_single_byte() { Ok((string.bytes()[offset].into(), 1)) } else { string.code_point_at(offset) }
}

/// Ends after the first invalid character, which raises.
#[inline]
pub(super) fn code_points(string: Str) -> impl Iterator<Item = Result<u32>> {
    let scheme = if string.is_single_byte() { Scheme::SingleByte } else { string.encoding().scheme() };
    let mut rest = string.bytes();
    std::iter::from_fn(move || {
        let Some((code, length)) = scheme.decode(rest) else {
            return (!std::mem::take(&mut rest).is_empty()).then(|| Err(invalid(string)));
        };
        rest = &rest[length..];
        Some(Ok(code))
    })
}

#[primitive("String#__bytes")]
fn bytes(this: Str) -> Array {
    this.bytes().iter().copied().collect()
}

#[primitive("String#__chars")]
fn chars(this: Str) -> Array {
    let (chars, mut offset) = (Array::with_capacity(this.char_count()), 0);
    while let Some(char) = char_at(this, Offset(offset)) {
        chars.push(char);
        offset += char.len();
    }
    chars
}

#[primitive("String#__codepoints")]
fn all_code_points(this: Str) -> Result<Array> {
    code_points(this).collect()
}

/// The character that starts at `offset`, or `nil` at the end.
#[primitive("String#__char_at")]
#[inline]
fn char_at(this: Str, offset: Offset) -> Option<Str> {
    (offset.0 < this.len()).then(|| this.part(offset.0..offset.0 + this.char_len(offset.0)))
}

#[primitive("String#__char_size_at")]
fn char_size_at(this: Str, offset: Offset) -> usize {
    this.char_len(offset.0)
}

#[primitive("String#__codepoint_at")]
fn code_point_at(this: Str, offset: Offset) -> Result<u32> {
    Ok(lenient_code_point(this, offset.0)?.0)
}

/// The start and the size of the first invalid bytes from `offset` on, or `nil`. They are as many as could have
/// begun a character.
#[primitive("String#__next_invalid")]
fn next_invalid(this: Str, offset: Offset) -> Option<Array> {
    let scheme = this.encoding().scheme();
    let start = offset.0 + scheme.valid_prefix(&this.bytes()[offset.0..]);
    let rest = Some(&this.bytes()[start..]).filter(|rest| !rest.is_empty())?;
    let length = match scheme.start(rest) {
        Start::Invalid(begun) => begun.max(scheme.unit()).min(rest.len()),
        _ => rest.len(),
    };
    Some([start, length].into_iter().collect())
}
