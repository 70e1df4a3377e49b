//! Single searches: `=~`, `===`, `match`, `match?`, and what String builds `index` and `[]` on.

use super::last_match::LastMatch;
use super::{Direction, Groups, MatchData, Regexp};
use crate::encoding::Text;
use crate::range_bounds::position;
use truby_runtime::error::{type_name, wrong_type};
use truby_runtime::{Cx, Gc, Result, Str, Symbol, Value, primitive};

fn text_of(symbol: Symbol) -> Str {
    Str::new(symbol.bytes(), symbol.encoding())
}

/// A String or a Symbol as something to match against.
#[inline]
pub fn subject(cx: Cx, value: Value) -> Result<Str> {
    value.cast().map_or_else(|| cx.convert(value), |symbol| Ok(text_of(symbol)))
}

/// A Regexp, or else a String.
#[inline]
pub fn regexp_or_string(cx: Cx, pattern: Value) -> Result {
    if pattern.cast::<Gc<Regexp>>().is_some() {
        return Ok(pattern);
    }
    let text = cx.try_to_str(pattern)?;
    text.map(Value::from).ok_or_else(|| wrong_type(type_name(pattern), "Regexp"))
}

/// Searches and sets the caller's `$~`.
#[inline]
pub fn search(
    cx: Cx,
    regexp: Gc<Regexp>,
    subject: Option<Str>,
    offset: usize,
    way: Direction,
) -> Result<Option<Groups>> {
    let Some(subject) = subject else {
        LastMatch::of_caller(cx).set(None);
        return Ok(None);
    };
    let groups = regexp.find(cx, subject, offset, way)?;
    LastMatch::of_caller(cx).record(regexp, subject, groups.as_ref());
    Ok(groups)
}

/// Searches for a MatchData, which also becomes the caller's `$~`.
#[inline]
fn match_data(cx: Cx, regexp: Gc<Regexp>, subject: Str, offset: i64) -> Result<Option<Gc<MatchData>>> {
    let groups = regexp.find(cx, subject, offset as usize, Direction::Forward)?;
    let found = groups.map(|groups| MatchData::new(regexp.into(), subject, &groups));
    LastMatch::of_caller(cx).set(found);
    Ok(found)
}

/// The byte offset of a character index that may be negative, or else `beyond`. `None` if it is before the start.
fn start_offset(subject: Str, index: i64, beyond: usize) -> Option<usize> {
    let index = if index < 0 { position(index, subject.char_count())? } else { index as usize };
    Some(if index == 0 { 0 } else { subject.offset_of(index).unwrap_or(beyond) })
}

#[primitive("Regexp#=~", "Regexp#__index_in")]
fn index_in(cx: Cx, this: Gc<Regexp>, value: Value) -> Result<Option<usize>> {
    let subject = value.non_nil().map(|value| subject(cx, value)).transpose()?;
    let groups = search(cx, this, subject, 0, Direction::Forward)?;
    Ok(subject.zip(groups).map(|(subject, groups)| subject.index_of(groups.whole().start)))
}

#[primitive("Regexp#===")]
fn case_equal(cx: Cx, this: Gc<Regexp>, value: Value) -> Result<bool> {
    let subject = match value.cast() {
        Some(symbol) => Some(text_of(symbol)),
        None => cx.try_to_str(value)?,
    };
    Ok(search(cx, this, subject, 0, Direction::Forward)?.is_some())
}

#[primitive("Regexp#~")]
fn match_last_line(cx: Cx, this: Gc<Regexp>) -> Result<Option<usize>> {
    let line = cx.special_variables().and_then(|variables| variables.get(truby_runtime::special_variables::LAST_LINE));
    index_in(cx, this, line.and_then(Value::cast::<Str>).into())
}

#[primitive("Regexp#match?", "Regexp#__match?")]
fn is_match(cx: Cx, this: Gc<Regexp>, value: Value, index: Option<i64>) -> Result<bool> {
    let Some(subject) = value.non_nil().map(|value| subject(cx, value)).transpose()? else { return Ok(false) };
    let Some(offset) = start_offset(subject, index.unwrap_or(0), usize::MAX) else { return Ok(false) };
    Ok(this.find(cx, subject, offset, Direction::Forward)?.is_some())
}

#[primitive("Regexp#__match")]
fn match_from(cx: Cx, this: Gc<Regexp>, value: Value, index: i64) -> Result<Option<Gc<MatchData>>> {
    this.pattern()?;
    let subject = value.non_nil().map(|value| subject(cx, value)).transpose()?;
    match subject.and_then(|subject| Some((subject, start_offset(subject, index, subject.len())?))) {
        Some((subject, offset)) => match_data(cx, this, subject, offset as i64),
        None => search(cx, this, None, 0, Direction::Forward).map(|_| None),
    }
}

#[primitive("Regexp#__search")]
fn search_forward(cx: Cx, this: Gc<Regexp>, subject: Str, offset: i64) -> Result<Option<Gc<MatchData>>> {
    match_data(cx, this, subject, offset)
}

/// The argument of `String#match` as a Regexp.
#[primitive("Primitive.to_regexp")]
fn to_regexp(cx: Cx, pattern: Value) -> Result {
    let pattern = regexp_or_string(cx, pattern)?;
    pattern.cast().map_or(Ok(pattern), |source| Regexp::new(cx, source, 0).map(Value::from))
}
