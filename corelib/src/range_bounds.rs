//! Resolves a Range, or a start and a count, against the length of a sequence.
//!
//! Converting a Range's ends may run Ruby code that changes the sequence, so read its length only afterwards.

use std::ops::Range;
use truby_runtime::{Cx, Kind, Result, Unwind, Value, builtin, raise, sym};

/// The ends of a Range as positions. A negative one counts from the end of the sequence.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub first: i64,
    pub last: i64,
    pub excludes_last: bool,
}

#[inline]
pub fn is_range(value: Value) -> bool {
    value.class_id() == builtin::RANGE || value.has_kind(Kind::Object) && value.is_a(builtin::RANGE)
}

impl Bounds {
    /// `None` if `value` is not a Range.
    #[inline]
    pub fn of(cx: Cx, value: Value) -> Result<Option<Bounds>> {
        if !is_range(value) {
            return Ok(None);
        }
        let field = |name| Value::from(value.field(name));
        let first: Option<i64> = cx.convert(field(sym!("%begin")))?;
        let last: Option<i64> = cx.convert(field(sym!("%end")))?;
        let excludes_last = last.is_some() && field(sym!("%exclude_end")).is_truthy();
        Ok(Some(Bounds { first: first.unwrap_or(0), last: last.unwrap_or(-1), excludes_last }))
    }

    /// The positions covered inside the sequence. `None` if they start before it or beyond its end.
    #[inline]
    pub fn within(self, length: usize) -> Option<Range<usize>> {
        let span = self.extending(length).filter(|span| span.start <= length)?;
        Some(span.start..span.end.min(length))
    }

    /// The positions covered, which may lie beyond the end. `None` if they start before the sequence.
    #[inline]
    pub fn extending(self, length: usize) -> Option<Range<usize>> {
        let start = position(self.first, length)?;
        let end = position(self.last, length).map_or(0, |last| last + usize::from(!self.excludes_last));
        Some(start..end.max(start))
    }
}

/// An index that counts from the end if it is negative. `None` if it is before the start; it may be beyond the end.
#[inline(always)]
pub fn position(index: i64, length: usize) -> Option<usize> {
    usize::try_from(if index < 0 { index + length as i64 } else { index }).ok()
}

/// The positions of up to `count` elements from `start`. `None` if `count` is negative or `start` is outside.
#[inline(always)]
pub fn span(start: i64, count: i64, length: usize) -> Option<Range<usize>> {
    let start = position(start, length).filter(|&start| start <= length)?;
    Some(start..start + usize::try_from(count).ok()?.min(length - start))
}

/// Raises the `RangeError` for a Range that could not be resolved.
#[cold]
pub fn out_of_range(cx: Cx, range: Value) -> Unwind {
    match cx.inspect(range) {
        Ok(text) => raise(builtin::RANGE_ERROR, format!("{} out of range", text.to_text())),
        Err(unwind) => unwind,
    }
}
