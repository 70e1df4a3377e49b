//! Reading elements and slices of an Array by position.

use super::checked_size;
use crate::range_bounds::{self, Bounds, out_of_range, position};
use truby_runtime::error::argument_error;
use truby_runtime::{Array, Cx, Kind, Result, Value, primitive, sym};

#[primitive("Array#size", "Array#length")]
fn size(this: Array) -> usize {
    this.len()
}

#[primitive("Array#empty?")]
fn is_empty(this: Array) -> bool {
    this.is_empty()
}

#[primitive("Array#at")]
fn at(this: Array, index: i64) -> Option<Value> {
    this.get(position(index, this.len())?)
}

#[primitive("Array#[]", "Array#slice")]
fn slice(cx: Cx, this: Array, index: Value, count: Option<Value>) -> Result {
    if let Some(count) = count {
        let (start, count) = (cx.convert(index)?, cx.convert(count)?);
        return Ok(range_bounds::span(start, count, this.len()).map(|span| this.part(span)).into());
    }
    if let Some(bounds) = Bounds::of(cx, index)? {
        return Ok(bounds.within(this.len()).map(|span| this.part(span)).into());
    }
    if index.has_kind(Kind::Object) && cx.call(this, sym!("%steps?"), &[index])?.is_truthy() {
        return slice_by_steps(cx, this, index).map(Value::from);
    }
    Ok(at(this, cx.convert(index)?).into())
}

/// The elements at the positions that an arithmetic sequence names.
fn slice_by_steps(cx: Cx, array: Array, sequence: Value) -> Result<Option<Array>> {
    let ask = |name| cx.call(sequence, name, &[]);
    let step: i64 = cx.convert(ask(sym!("step"))?)?;
    let (from, to): (Option<i64>, Option<i64>) = (cx.convert(ask(sym!("begin"))?)?, cx.convert(ask(sym!("end"))?)?);
    let excludes = to.is_some() && ask(sym!("exclude_end?"))?.is_truthy();
    let bounds = if step < 0 {
        let first = to.unwrap_or(0).saturating_add(excludes.into());
        Bounds { first, last: from.unwrap_or(-1), excludes_last: false }
    } else {
        Bounds { first: from.unwrap_or(0), last: to.unwrap_or(-1), excludes_last: excludes }
    };
    let (length, stride) = (array.len(), step.unsigned_abs() as usize);
    if stride > 1 && !bounds.extending(length).is_some_and(|span| span.start <= length && span.len() <= length) {
        return Err(out_of_range(cx, sequence));
    }
    let Some(span) = bounds.within(length) else { return Ok(None) };
    let values = array.as_slice()[span].iter().copied();
    match step {
        0 => Err(argument_error("slice step cannot be zero")),
        1.. => Ok(Some(values.step_by(stride).collect())),
        _ => Ok(Some(values.rev().step_by(stride).collect())),
    }
}

/// Up to `count` of the positions in `array`.
pub(super) fn at_most(array: Array, count: i64) -> Result<usize> {
    checked_size(count.min(array.len() as i64))
}

#[primitive("Array#first")]
fn first(this: Array, count: Option<i64>) -> Result {
    let Some(count) = count else { return Ok(this.get(0).into()) };
    Ok(this.part(0..at_most(this, count)?).into())
}

#[primitive("Array#last")]
pub(super) fn last(this: Array, count: Option<i64>) -> Result {
    let Some(count) = count else { return Ok(at(this, -1).into()) };
    Ok(this.part(this.len() - at_most(this, count)?..this.len()).into())
}

#[primitive("Array#take")]
fn take(this: Array, count: i64) -> Result<Array> {
    let count = usize::try_from(count).map_err(|_| argument_error("attempt to take negative size"))?;
    Ok(this.part(0..count.min(this.len())))
}

#[primitive("Array#drop")]
fn drop(this: Array, count: i64) -> Result<Array> {
    let count = usize::try_from(count).map_err(|_| argument_error("attempt to drop negative size"))?;
    Ok(this.part(count.min(this.len())..this.len()))
}

#[primitive("Array#values_at")]
fn values_at(cx: Cx, this: Array, selectors: &[Value]) -> Result<Array> {
    let result = Array::with_capacity(selectors.len());
    for &selector in selectors {
        let Some(bounds) = Bounds::of(cx, selector)? else {
            result.push(at(this, cx.convert(selector)?));
            continue;
        };
        let wanted = bounds.extending(this.len()).ok_or_else(|| out_of_range(cx, selector))?;
        let length = result.len().saturating_add(wanted.len());
        result.extend(&this.as_slice()[bounds.within(this.len()).unwrap_or_default()])?;
        result.resize(length, Value::NIL)?;
    }
    Ok(result)
}
