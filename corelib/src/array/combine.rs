//! New Arrays from the elements of others: `+`, `*`, `flatten` and `transpose`.

use super::LARGEST_SIZE;
use truby_runtime::error::argument_error;
use truby_runtime::{Array, Cx, Result, Value, builtin, primitive, raise};

#[primitive("Array#+")]
fn plus(this: Array, other: Array) -> Result<Array> {
    let sum = Array::try_with_capacity(this.len() + other.len())?;
    sum.extend(this.as_slice())?;
    sum.extend(other.as_slice()).map(|()| sum)
}

#[primitive("Array#*")]
fn times(cx: Cx, this: Array, count: Value) -> Result {
    if count.as_fixnum().is_none()
        && let Some(separator) = cx.try_to_str(count)?
    {
        return super::join::join(cx, this, Some(separator.into())).map(Value::from);
    }
    let count =
        usize::try_from(cx.convert::<i64>(count)?).map_err(|_| argument_error("argument must be non-negative"))?;
    let length = this.len().checked_mul(count).filter(|&length| length <= LARGEST_SIZE);
    let length = length.ok_or_else(|| argument_error("argument too big"))?;
    let result = Array::try_with_capacity(length)?;
    while result.len() < length {
        let source = if result.is_empty() { this } else { result };
        result.extend(&source.as_slice()[..source.len().min(length - result.len())])?;
    }
    Ok(result.into())
}

/// The elements of `array` and of the Arrays in it, down to `depth`, and whether it held any.
fn flattened(cx: Cx, array: Array, depth: Option<i64>) -> Result<(Array, bool)> {
    let deepest = depth.and_then(|depth| usize::try_from(depth).ok());
    let (result, outer, mut resume_at) = (Array::with_capacity(array.len()), Array::empty(), Vec::new());
    let (mut current, mut index, mut was_nested) = (array, 0, false);
    // Immediates of one class all answer alike when asked to convert.
    let mut plain_class = None;
    loop {
        let Some(element) = current.get(index) else {
            let Some(parent) = outer.pop().and_then(Value::cast).zip(resume_at.pop()) else { break };
            (current, index) = parent;
            continue;
        };
        index += 1;
        if Some(outer.len()) == deepest || Some(element.class_id()) == plain_class {
            result.push(element);
        } else if let Some(inner) = cx.try_to_ary(element)? {
            cx.poll()?;
            outer.push(current);
            resume_at.push(index);
            // A cycle goes ever deeper, so looking now and then finds it.
            if deepest.is_none() && outer.len().is_power_of_two() && outer.as_slice().contains(&inner) {
                return Err(argument_error("tried to flatten recursive array"));
            }
            (current, index, was_nested) = (inner, 0, true);
        } else {
            plain_class = (!element.is_pointer()).then(|| element.class_id());
            result.push(element);
        }
    }
    Ok((result, was_nested))
}

#[primitive("Array#flatten")]
fn flatten(cx: Cx, this: Array, depth: Option<Option<i64>>) -> Result<Array> {
    flattened(cx, this, depth.flatten()).map(|(result, _)| result)
}

#[primitive("Array#flatten!")]
fn flatten_in_place(cx: Cx, this: Array, depth: Option<Value>) -> Result<Option<Array>> {
    this.check_mutable()?;
    let (result, was_nested) = flattened(cx, this, cx.convert(depth.into())?)?;
    was_nested.then(|| super::replace(cx, this, result.into())).transpose()
}

#[primitive("Array#transpose")]
fn transpose(cx: Cx, this: Array) -> Result<Array> {
    let mut columns: Option<Array> = None;
    for row in this.iter() {
        let row: Array = cx.convert(row)?;
        let columns = *columns.get_or_insert_with(|| (0..row.len()).map(|_| super::room(this)).collect());
        if row.len() != columns.len() {
            let message = format!("element size differs ({} should be {})", row.len(), columns.len());
            return Err(raise(builtin::INDEX_ERROR, message));
        }
        columns.iter().filter_map(Value::cast::<Array>).zip(row.iter()).for_each(|(column, value)| column.push(value));
    }
    Ok(columns.unwrap_or_else(Array::empty))
}
