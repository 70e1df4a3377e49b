//! Finding one string in another. A match starts and ends between characters. Regexps are handled in Ruby.

use super::shorten;
use super::slicing::{check_boundary, resolve};
use crate::encoding::{Charset, CodeRange, Scheme, Text, compatible};
use crate::range_bounds::position;
use crate::regexp::{self, Direction};
use memchr::memmem;
use std::ops::Range;
use truby_runtime::{Cx, Kind, Result, Str, Value, builtin, primitive};

#[inline]
pub(super) fn is_regexp(value: Value) -> bool {
    value.is_pointer()
        && value.kind() != Kind::String
        && value.class_id() != builtin::RANGE
        && value.is_a(builtin::REGEXP)
}

/// Whether equal bytes at `start` are the valid string that was looked for.
#[inline]
fn is_match_start(string: Str, start: usize) -> bool {
    string.encoding().scheme() == Scheme::Utf8 || string.is_char_boundary(start)
}

/// The offset of the first `needle` that starts at `from` or later. Incompatible encodings raise.
#[inline]
pub fn find(string: Str, needle: Str, mut from: usize) -> Result<Option<usize>> {
    compatible(string, needle)?;
    if needle.scan() == CodeRange::Broken {
        return Ok(None);
    }
    while let Some(start) = find_bytes(string.bytes(), needle.bytes(), from) {
        if is_match_start(string, start) {
            return Ok(Some(start));
        }
        from = start + 1;
    }
    Ok(None)
}

#[inline]
pub(super) fn find_bytes(bytes: &[u8], needle: &[u8], from: usize) -> Option<usize> {
    let rest = bytes.get(from..)?;
    Some(from + if let [byte] = needle { memchr::memchr(*byte, rest) } else { memmem::find(rest, needle) }?)
}

/// The offset of the last `needle` that starts at `from` or earlier.
pub fn find_backward(string: Str, needle: Str, from: usize) -> Result<Option<usize>> {
    compatible(string, needle)?;
    if needle.scan() == CodeRange::Broken {
        return Ok(None);
    }
    let mut end = (from + needle.len()).min(string.len());
    while let Some(start) = memmem::rfind(&string.bytes()[..end], needle.bytes()) {
        if is_match_start(string, start) {
            return Ok(Some(start));
        }
        end = start + needle.len() - 1;
    }
    Ok(None)
}

/// Searches for a String or a Regexp from an offset, which is `None` if it was out of range.
#[inline]
fn search(
    cx: Cx,
    this: Str,
    pattern: Value,
    from: impl Fn() -> Result<Option<usize>>,
    backward: bool,
) -> Result<Option<usize>> {
    if let Some(regexp) = pattern.cast() {
        // A start that is out of range still clears `$~`.
        let (from, way) = (from()?, if backward { Direction::Backward } else { Direction::Forward });
        let groups = regexp::search(cx, regexp, Some(this), from.unwrap_or(this.len() + 1), way)?;
        return Ok(groups.map(|groups| groups.whole().start));
    }
    let needle = cx.convert(pattern)?;
    from()?.map_or(Ok(None), |from| if backward { find_backward(this, needle, from) } else { find(this, needle, from) })
}

#[primitive("String#index")]
fn index(cx: Cx, this: Str, pattern: Value, start: Option<i64>) -> Result<Option<usize>> {
    let found = search(cx, this, pattern, || Ok(resolve(this, start.unwrap_or(0))), false)?;
    Ok(found.map(|offset| this.index_of(offset)))
}

#[primitive("String#rindex")]
fn rindex(cx: Cx, this: Str, pattern: Value, start: Option<i64>) -> Result<Option<usize>> {
    let start = start.unwrap_or(i64::MAX);
    let found = search(cx, this, pattern, || Ok(resolve(this, start).or((start > 0).then(|| this.len()))), true)?;
    Ok(found.map(|offset| this.index_of(offset)))
}

#[primitive("String#byteindex")]
fn byte_index(cx: Cx, this: Str, pattern: Value, start: Option<i64>) -> Result<Option<usize>> {
    let from = || position(start.unwrap_or(0), this.len()).filter(|&from| from <= this.len());
    search(cx, this, pattern, || from().map(|from| check_boundary(this, from)).transpose(), false)
}

#[primitive("String#byterindex")]
fn byte_rindex(cx: Cx, this: Str, pattern: Value, start: Option<i64>) -> Result<Option<usize>> {
    let from = || position(start.unwrap_or(i64::MAX), this.len());
    search(cx, this, pattern, || from().map(|from| check_boundary(this, from.min(this.len()))).transpose(), true)
}

#[primitive("String#include?")]
fn includes(this: Str, needle: Str) -> Result<bool> {
    Ok(find(this, needle, 0)?.is_some())
}

#[inline]
fn has_prefix(string: Str, prefix: Str) -> Result<bool> {
    compatible(string, prefix)?;
    Ok(string.bytes().starts_with(prefix.bytes()) && string.is_char_boundary(prefix.len()))
}

#[inline]
pub(super) fn has_suffix(string: Str, suffix: Str) -> Result<bool> {
    compatible(string, suffix)?;
    Ok(string.bytes().ends_with(suffix.bytes()) && string.is_char_boundary(string.len() - suffix.len()))
}

#[primitive("String#start_with?")]
fn starts_with(cx: Cx, this: Str, prefixes: &[Value]) -> Result<bool> {
    for &prefix in prefixes {
        let matches = match prefix.cast() {
            Some(regexp) => regexp::search(cx, regexp, Some(this), 0, Direction::Here)?.is_some(),
            None => has_prefix(this, cx.convert(prefix)?)?,
        };
        if matches {
            return Ok(true);
        }
    }
    Ok(false)
}

#[primitive("String#end_with?")]
fn ends_with(cx: Cx, this: Str, suffixes: &[Value]) -> Result<bool> {
    for &suffix in suffixes {
        if has_suffix(this, cx.convert(suffix)?)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn after_prefix(string: Str, prefix: Str) -> Result<Range<usize>> {
    Ok(if has_prefix(string, prefix)? { prefix.len() } else { 0 }..string.len())
}

fn before_suffix(string: Str, suffix: Str) -> Result<Range<usize>> {
    Ok(0..string.len() - if suffix.is_valid() && has_suffix(string, suffix)? { suffix.len() } else { 0 })
}

#[primitive("String#delete_prefix")]
fn delete_prefix(this: Str, prefix: Str) -> Result<Str> {
    Ok(this.part(after_prefix(this, prefix)?))
}

#[primitive("String#delete_prefix!")]
fn delete_prefix_in_place(this: Str, prefix: Str) -> Result<Option<Str>> {
    shorten(this, || after_prefix(this, prefix))
}

#[primitive("String#delete_suffix")]
fn delete_suffix(this: Str, suffix: Str) -> Result<Str> {
    Ok(this.part(before_suffix(this, suffix)?))
}

#[primitive("String#delete_suffix!")]
fn delete_suffix_in_place(this: Str, suffix: Str) -> Result<Option<Str>> {
    shorten(this, || before_suffix(this, suffix))
}
