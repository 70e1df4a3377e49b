//! Changing an Array by position. A frozen one raises before any argument is converted.

use super::LARGEST_SIZE;
use super::read::{at_most, last};
use crate::range_bounds::{self, Bounds, out_of_range, position};
use std::ops::Range;
use truby_runtime::error::argument_error;
use truby_runtime::{Array, Cx, Result, Unwind, Value, builtin, primitive, raise};

#[cold]
fn too_small(index: i64, reach: usize) -> Unwind {
    raise(builtin::INDEX_ERROR, format!("index {index} too small for array; minimum: -{reach}"))
}

/// Where a store at `index` goes.
fn destination(array: Array, index: i64) -> Result<usize> {
    match position(index, array.len()) {
        Some(position @ ..LARGEST_SIZE) => Ok(position),
        Some(_) => Err(raise(builtin::INDEX_ERROR, format!("index {index} too big"))),
        None => Err(too_small(index, array.len())),
    }
}

/// Replaces up to `count` elements from `start`, padding with `nil` when that is beyond the end.
fn splice(array: Array, start: i64, count: usize, values: &[Value]) -> Result<()> {
    array.check_mutable()?;
    let start = destination(array, start)?;
    if start > array.len() {
        array.resize(start, Value::NIL)?;
    }
    array.splice(start..start + count.min(array.len() - start), values)
}

#[primitive("Array#[]=")]
fn set(cx: Cx, this: Array, index: Value, second: Value, third: Option<Value>) -> Result {
    this.check_mutable()?;
    let (start, count, value) = if let Some(value) = third {
        (cx.convert(index)?, cx.convert::<i64>(second)?, value)
    } else if let Some(bounds) = Bounds::of(cx, index)? {
        let span = bounds.extending(this.len()).ok_or_else(|| out_of_range(cx, index))?;
        (span.start as i64, span.len().min(LARGEST_SIZE) as i64, second)
    } else {
        let index = cx.convert(index)?;
        return this.set(destination(this, index)?, second).map(|()| second);
    };
    let values = cx.try_to_ary(value)?;
    let count =
        usize::try_from(count).map_err(|_| raise(builtin::INDEX_ERROR, format!("negative length ({count})")))?;
    splice(this, start, count, values.map_or(std::slice::from_ref(&value), Array::as_slice)).map(|()| value)
}

#[primitive("Array#insert")]
fn insert(cx: Cx, this: Array, index: Value, values: &[Value]) -> Result<Array> {
    this.check_mutable()?;
    let index: i64 = cx.convert(index)?;
    if !values.is_empty() {
        let start = position(index, this.len() + 1).ok_or_else(|| too_small(index, this.len() + 1))?;
        splice(this, start as i64, 0, values)?;
    }
    Ok(this)
}

#[primitive("Array#<<")]
fn push_one(this: Array, value: Value) -> Result<Array> {
    push(this, &[value])
}

#[primitive("Array#push", "Array#append")]
fn push(this: Array, values: &[Value]) -> Result<Array> {
    this.check_mutable()?;
    this.extend(values).map(|()| this)
}

#[primitive("Array#unshift", "Array#prepend")]
fn unshift(this: Array, values: &[Value]) -> Result<Array> {
    this.check_mutable()?;
    this.prepend(values).map(|()| this)
}

#[primitive("Array#concat")]
fn concat(cx: Cx, this: Array, others: &[Value]) -> Result<Array> {
    this.check_mutable()?;
    let added = Array::empty();
    for &other in others {
        added.extend(cx.convert::<Array>(other)?.as_slice())?;
    }
    push(this, added.as_slice())
}

#[primitive("Array#pop")]
fn pop(cx: Cx, this: Array, count: Option<Value>) -> Result {
    this.check_mutable()?;
    let Some(count) = count else { return Ok(this.pop().into()) };
    let count = cx.convert(count)?;
    let removed = last(this, Some(count))?;
    this.truncate(this.len() - at_most(this, count)?);
    Ok(removed)
}

#[primitive("Array#shift")]
fn shift(cx: Cx, this: Array, count: Option<Value>) -> Result {
    this.check_mutable()?;
    let Some(count) = count else { return Ok(this.shift().into()) };
    Ok(cut(this, 0..at_most(this, cx.convert(count)?)?).into())
}

fn cut(array: Array, span: Range<usize>) -> Array {
    let removed = array.part(span.clone());
    array.remove(span);
    removed
}

#[primitive("Array#delete_at")]
fn delete_at(this: Array, index: i64) -> Result<Option<Value>> {
    let Some(index) = position(index, this.len()).filter(|&index| index < this.len()) else { return Ok(None) };
    this.check_mutable()?;
    Ok(this.get(index).inspect(|_| this.remove(index..index + 1)))
}

#[primitive("Array#slice!")]
fn cut_slice(cx: Cx, this: Array, index: Value, count: Option<Value>) -> Result {
    this.check_mutable()?;
    let span = if let Some(count) = count {
        range_bounds::span(cx.convert(index)?, cx.convert(count)?, this.len())
    } else if let Some(bounds) = Bounds::of(cx, index)? {
        bounds.within(this.len())
    } else {
        return delete_at(this, cx.convert(index)?).map(Value::from);
    };
    Ok(span.map(|span| cut(this, span)).into())
}

#[primitive("Array#clear")]
fn clear(this: Array) -> Result<Array> {
    this.check_mutable()?;
    this.truncate(0);
    Ok(this)
}

/// Grows the array to hold the positions that the arguments of `fill` name.
fn span_to_fill(cx: Cx, array: Array, start: Option<Value>, count: Option<Value>) -> Result<Range<usize>> {
    let span = if let (Some(range), None) = (start, count)
        && let Some(bounds) = Bounds::of(cx, range)?
    {
        bounds.extending(array.len()).ok_or_else(|| out_of_range(cx, range))?
    } else {
        let (start, count): (Option<i64>, Option<i64>) = (cx.convert(start.into())?, cx.convert(count.into())?);
        let start = position(start.unwrap_or(0), array.len()).unwrap_or(0);
        match count {
            Some(count @ 0..) => start..start + count as usize,
            Some(_) => 0..0,
            None => start.min(array.len())..array.len(),
        }
    };
    array.check_mutable()?;
    if span.end > LARGEST_SIZE {
        return Err(argument_error("argument too big"));
    }
    array.resize(span.end.max(array.len()), Value::NIL).map(|()| span)
}

#[primitive("Array#__span_to_fill")]
fn ends_to_fill(cx: Cx, this: Array, start: Option<Value>, count: Option<Value>) -> Result<Array> {
    span_to_fill(cx, this, start, count).map(|span| [span.start, span.end].into_iter().collect())
}

#[primitive("Array#__fill")]
fn fill(cx: Cx, this: Array, filler: Value, start: Option<Value>, count: Option<Value>) -> Result<Array> {
    let span = span_to_fill(cx, this, start, count)?;
    this.modify(|values| values[span].fill(filler));
    Ok(this)
}

#[primitive("Array#compact")]
fn compact(this: Array) -> Result<Array> {
    let copy = Array::from_slice(this.as_slice());
    compact_in_place(copy).map(|_| copy)
}

#[primitive("Array#compact!")]
fn compact_in_place(this: Array) -> Result<Option<Array>> {
    this.check_mutable()?;
    if !this.as_slice().iter().fold(false, |has_nil, value| has_nil | value.is_nil()) {
        return Ok(None);
    }
    let length = this.modify(|values| {
        (0..values.len()).fold(0, |kept, index| {
            values[kept] = values[index];
            kept + usize::from(!values[kept].is_nil())
        })
    });
    this.truncate(length);
    Ok(Some(this))
}

#[primitive("Array#reverse")]
fn reverse(this: Array) -> Result<Array> {
    reverse_in_place(super::copy(this))
}

#[primitive("Array#reverse!")]
fn reverse_in_place(this: Array) -> Result<Array> {
    this.check_mutable()?;
    this.modify(<[Value]>::reverse);
    Ok(this)
}

#[primitive("Array#rotate")]
fn rotate(this: Array, count: Option<i64>) -> Result<Array> {
    rotate_in_place(super::copy(this), count)
}

#[primitive("Array#rotate!")]
fn rotate_in_place(this: Array, count: Option<i64>) -> Result<Array> {
    this.check_mutable()?;
    this.rotate(count.unwrap_or(1));
    Ok(this)
}
