//! Reading and replacing parts by position.

use super::search;
use crate::encoding::{CodeRange, Text, compatible};
use crate::range_bounds::{self, Bounds, out_of_range, position};
use crate::regexp::{self, Direction};
use std::ops::Range;
use truby_runtime::error::{argument_error, wrong_type};
use truby_runtime::{Cx, Result, Str, Unwind, Value, builtin, primitive, raise, sym};

#[cold]
pub(super) fn index_error(message: impl AsRef<str>) -> Unwind {
    raise(builtin::INDEX_ERROR, message)
}

#[cold]
fn outside(index: i64) -> Unwind {
    index_error(format!("index {index} out of string"))
}

/// The offset for a character index that counts from the end if it is negative.
#[inline]
pub(super) fn resolve(string: Str, index: i64) -> Option<usize> {
    if index >= 0 {
        return string.offset_of(index as usize);
    }
    if !string.is_single_byte() && string.is_valid() && index > -16 {
        return (index..0).try_fold(string.len(), |offset, _| Some(string.char_start(offset.checked_sub(1)?)));
    }
    string.offset_of(position(index, string.char_count())?)
}

/// The bytes of up to `count` characters from `start`.
#[inline]
fn span(string: Str, start: i64, count: i64) -> Option<Range<usize>> {
    let (start, count) = (resolve(string, start)?, usize::try_from(count).ok()?);
    Some(start..string.advance(start, count).unwrap_or(string.len()))
}

fn covered(string: Str, bounds: Bounds) -> Option<Range<usize>> {
    let chars = bounds.within(string.char_count())?;
    span(string, chars.start as i64, chars.len() as i64)
}

/// The bytes that the arguments of `[]` stand for, unless the first is a Regexp.
#[inline]
fn select(cx: Cx, this: Str, index: Value, count: Option<Value>) -> Result<Option<Range<usize>>> {
    if let Some(count) = count {
        return Ok(span(this, cx.convert(index)?, cx.convert(count)?));
    }
    if let Some(needle) = index.cast::<Str>() {
        return Ok(search::find(this, needle, 0)?.map(|start| start..start + needle.len()));
    }
    Ok(match Bounds::of(cx, index)? {
        Some(bounds) => covered(this, bounds),
        None => span(this, cx.convert(index)?, 1).filter(|range| !range.is_empty()),
    })
}

/// What `[]` gives for the bytes that it selected.
#[inline]
fn selected(this: Str, index: Value, range: Range<usize>) -> Str {
    index.cast().map_or_else(|| this.part(range), Str::duplicate)
}

#[primitive("String#[]", "String#slice")]
fn get(cx: Cx, this: Str, index: Value, count: Option<Value>) -> Result {
    if let (Some(regexp), Some(group @ 0..)) = (index.cast(), count.map_or(Some(0), Value::as_fixnum)) {
        let groups = regexp::search(cx, regexp, Some(this), 0, Direction::Forward)?;
        return Ok(groups.and_then(|groups| groups.get(group as usize)).map(|range| this.part(range)).into());
    }
    if search::is_regexp(index) {
        return cx.call(this, sym!("%capture"), &[index, count.unwrap_or(0.into())]);
    }
    Ok(select(cx, this, index, count)?.map(|range| selected(this, index, range)).into())
}

#[primitive("String#slice!")]
fn remove(cx: Cx, this: Str, index: Value, count: Option<Value>) -> Result {
    this.check_mutable()?;
    if search::is_regexp(index) {
        return cx.call(this, sym!("%remove_capture"), &[index, count.unwrap_or(0.into())]);
    }
    let Some(range) = select(cx, this, index, count)? else { return Ok(Value::NIL) };
    let removed = selected(this, index, range.clone());
    substitute(this, range, Str::new(b"", this.encoding())).map(|()| removed.into())
}

/// Puts `text` in place of the characters that `range` holds.
pub(super) fn substitute(this: Str, range: Range<usize>, text: Str) -> Result<()> {
    this.check_mutable()?;
    let encoding = compatible(this, text)?;
    let before = (this.code_range(), text.scan());
    if range.start == 0 && text.is_empty() {
        this.narrow(range.end..this.len());
    } else {
        this.splice(range, text.bytes())?;
    }
    this.set_encoding(encoding);
    match before {
        (CodeRange::Ascii, CodeRange::Ascii) => this.set_code_range(CodeRange::Ascii),
        (CodeRange::Ascii | CodeRange::Valid, CodeRange::Ascii | CodeRange::Valid) => this.assume_valid(),
        _ => {}
    }
    Ok(())
}

fn set_span(this: Str, start: i64, count: i64, text: Str) -> Result<()> {
    if count < 0 {
        return Err(index_error(format!("negative length {count}")));
    }
    substitute(this, span(this, start, count).ok_or_else(|| outside(start))?, text)
}

#[primitive("String#[]=")]
fn set(cx: Cx, this: Str, index: Value, second: Value, third: Option<Value>) -> Result {
    let (count, value) = third.map_or((None, second), |third| (Some(second), third));
    if search::is_regexp(index) {
        cx.call(this, sym!("%set_capture"), &[index, count.unwrap_or(0.into()), value])?;
    } else if let Some(count) = count {
        set_span(this, cx.convert(index)?, cx.convert(count)?, cx.convert(value)?)?;
    } else if let Some(needle) = index.cast::<Str>() {
        let start = search::find(this, needle, 0)?.ok_or_else(|| index_error("string not matched"))?;
        set_span(this, this.index_of(start) as i64, needle.char_count() as i64, cx.convert(value)?)?;
    } else if let Some(bounds) = Bounds::of(cx, index)? {
        let chars = bounds.within(this.char_count()).ok_or_else(|| out_of_range(cx, index))?;
        set_span(this, chars.start as i64, chars.len() as i64, cx.convert(value)?)?;
    } else {
        set_span(this, cx.convert(index)?, 1, cx.convert(value)?)?;
    }
    Ok(value)
}

#[primitive("String#insert")]
fn insert(this: Str, index: i64, text: Str) -> Result<Str> {
    match index {
        -1 => substitute(this, this.len()..this.len(), text),
        _ => set_span(this, index + i64::from(index < 0), 0, text),
    }
    .map(|()| this)
}

#[primitive("String#chr")]
fn first_char(this: Str) -> Str {
    this.part(0..this.char_len(0))
}

#[primitive("String#getbyte")]
fn get_byte(this: Str, index: i64) -> Option<u8> {
    this.bytes().get(position(index, this.len())?).copied()
}

#[primitive("String#setbyte")]
fn set_byte(cx: Cx, this: Str, index: i64, value: Value) -> Result {
    let byte = cx.convert::<truby_runtime::Integer>(value)?.to_big() & 0xffu8;
    let offset = position(index, this.len()).filter(|&offset| offset < this.len()).ok_or_else(|| outside(index))?;
    this.check_mutable()?;
    this.modify(|bytes| bytes[offset] = byte).map(|()| value)
}

#[primitive("String#byteslice")]
fn byte_slice(cx: Cx, this: Str, index: Value, count: Option<Value>) -> Result<Option<Str>> {
    let range = match count {
        Some(count) => range_bounds::span(cx.convert(index)?, cx.convert(count)?, this.len()),
        None if let Some(bounds) = Bounds::of(cx, index)? => bounds.within(this.len()),
        None => range_bounds::span(cx.convert(index)?, 1, this.len()).filter(|range| !range.is_empty()),
    };
    Ok(range.map(|range| this.byte_slice(range)))
}

pub(super) fn check_boundary(string: Str, offset: usize) -> Result<usize> {
    if string.is_char_boundary(offset) {
        return Ok(offset);
    }
    Err(index_error(format!("offset {offset} does not land on character boundary")))
}

/// A part of a string as `bytesplice` is given it.
#[derive(Clone, Copy)]
enum Place {
    Span(i64, i64),
    Range(Value, Bounds),
    Whole,
}

impl Place {
    fn from_arguments(cx: Cx, arguments: &[Value]) -> Result<Place> {
        match *arguments {
            [start, count] => Ok(Place::Span(cx.convert(start)?, cx.convert(count)?)),
            [range] => Bounds::of(cx, range)?
                .map(|bounds| Place::Range(range, bounds))
                .ok_or_else(|| wrong_type(range.class(), "Range")),
            _ => Ok(Place::Whole),
        }
    }

    fn within(self, cx: Cx, string: Str) -> Result<Range<usize>> {
        let range = match self {
            Place::Span(_, count @ ..0) => return Err(index_error(format!("negative length {count}"))),
            Place::Span(start, count) => {
                range_bounds::span(start, count, string.len()).ok_or_else(|| outside(start))?
            }
            Place::Range(range, bounds) => bounds.within(string.len()).ok_or_else(|| out_of_range(cx, range))?,
            Place::Whole => return Ok(0..string.len()),
        };
        Ok(check_boundary(string, range.start)?..check_boundary(string, range.end)?)
    }
}

#[primitive("String#bytesplice")]
fn byte_splice(cx: Cx, this: Str, arguments: &[Value]) -> Result<Str> {
    let text_at = match arguments {
        [_, _] => 1,
        [first, _, _] if first.cast::<truby_runtime::Integer>().is_none() => 1,
        [_, _, _] | [_, _, _, _, _] => 2,
        _ => {
            let given = arguments.len();
            return Err(argument_error(format!("wrong number of arguments (given {given}, expected 2, 3, or 5)")));
        }
    };
    let target = Place::from_arguments(cx, &arguments[..text_at])?;
    let text: Str = cx.convert(arguments[text_at])?;
    let source = Place::from_arguments(cx, &arguments[text_at + 1..])?;
    let (target, source) = (target.within(cx, this)?, source.within(cx, text)?);
    let encoding = compatible(this, text)?;
    substitute(this, target, text.part(source))?;
    if encoding != this.encoding() {
        this.set_encoding(encoding);
    }
    Ok(this)
}
