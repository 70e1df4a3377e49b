//! Array.

use super::number::{guard_int, with_constant};
use super::{case, done, guarded_leaf, leaf_case, span};
use crate::machine::{Changes, Comparison, IntOp, Leaf, Machine};
use truby_runtime::{Array, Kind, Value};

#[inline(always)]
fn inside<M: Machine>(m: &mut M, array: M::Val, index: M::Int) -> Option<M::Int> {
    let length = m.array_length(array);
    let is_inside = m.is_below(index, length);
    m.guard(is_inside, "an index inside the Array").map(|()| index)
}

#[inline(always)]
fn from_end<M: Machine>(m: &mut M, array: M::Val, index: M::Int) -> Option<M::Int> {
    guard_int(m, index, Comparison::Less, 0, "a negative index")?;
    let length = m.array_length(array);
    let index = m.int_op(IntOp::Add, length, index)?;
    inside(m, array, index)
}

#[inline(always)]
fn mutable<M: Machine>(m: &mut M, array: M::Val) -> Option<()> {
    m.guard_shape(array, Kind::Array as u32, "an Array that is not frozen")
}

#[inline(always)]
fn last_index<M: Machine>(m: &mut M, array: M::Val) -> Option<M::Int> {
    let length = m.array_length(array);
    guard_int(m, length, Comparison::Greater, 0, "an Array that is not empty")?;
    with_constant(m, IntOp::Sub, length, 1)
}

case!(Length(m, this) {
    let length = m.array_length(this);
    Some(m.integer(length))
});

case!(IsEmpty(m, this) {
    let (length, zero) = (m.array_length(this), m.int(0));
    let is_empty = m.compare_ints(Comparison::Equal, length, zero);
    Some(m.boolean(is_empty))
});

case!(At(m, this, index) {
    let index = m.as_int(index)?;
    inside(m, this, index).map(|index| m.array_element(this, index))
});

case!(AtFromEnd(m, this, index) {
    let index = m.as_int(index)?;
    from_end(m, this, index).map(|index| m.array_element(this, index))
});

case!(Beyond(m, this, index) {
    let (index, length) = (m.as_int(index)?, m.array_length(this));
    let is_beyond = m.compare_ints(Comparison::GreaterOrEqual, index, length);
    m.guard(is_beyond, "an index beyond the Array").map(|()| m.nil())
});

case!(Set(m, this, index, value) {
    let index = m.as_int(index)?;
    mutable(m, this)?;
    inside(m, this, index).map(|index| m.set_array_element(this, index, value))?;
    Some(value)
});

case!(SetFromEnd(m, this, index, value) {
    let index = m.as_int(index)?;
    mutable(m, this)?;
    from_end(m, this, index).map(|index| m.set_array_element(this, index, value))?;
    Some(value)
});

case!(SetNext(m, this, index, value) {
    let (index, length) = (m.as_int(index)?, m.array_length(this));
    mutable(m, this)?;
    let is_next = m.compare_ints(Comparison::Equal, index, length);
    m.guard(is_next, "the index just beyond the Array")?;
    m.array_push(this, value);
    Some(value)
});

case!(Push(m, this, value) {
    mutable(m, this)?;
    m.array_push(this, value);
    Some(this)
});

case!(Pop(m, this) {
    mutable(m, this)?;
    let index = last_index(m, this)?;
    let last = m.array_element(this, index);
    m.array_truncate(this, index);
    Some(last)
});

case!(First(m, this) {
    let zero = m.int(0);
    inside(m, this, zero).map(|index| m.array_element(this, index))
});

case!(NilIfEmpty(m, this) {
    let length = m.array_length(this);
    guard_int(m, length, Comparison::Equal, 0, "an empty Array").map(|()| m.nil())
});

case!(PopNothing(m, this) {
    mutable(m, this)?;
    NilIfEmpty::run(m, this, &[])
});

case!(Last(m, this) { last_index(m, this).map(|index| m.array_element(this, index)) });

type This = Array;
const CHANGES: Changes = Changes::Arrays;

#[inline(always)]
fn unfrozen(array: Array) -> Option<Array> {
    (!array.is_frozen()).then_some(array)
}

leaf_case!(Slice(start, count) "a start and a count inside the Array" => |array, start, count| {
    Some(Array::from_slice(&array.as_slice()[span(array.len(), start.as_fixnum()?, count.as_fixnum()?)?]).into())
});

leaf_case!(SplicePacked(packed, values) "an Array to put inside the Array" => |array, packed, values| {
    let range = span(array.len(), packed.as_fixnum()? >> SPLICE_BITS, packed.as_fixnum()? & ((1 << SPLICE_BITS) - 1))?;
    done(unfrozen(array)?.splice(range, values.cast::<Array>()?.as_slice()), values)
});

/// A leaf takes three values, so a splice's start and count travel as one.
const SPLICE_BITS: i64 = 30;

case!(Splice(m, this, start, count, values) {
    let (start, count, limit) = (m.as_int(start)?, m.as_int(count)?, m.int(1 << SPLICE_BITS));
    for number in [start, count] {
        let fits = m.is_below(number, limit);
        m.guard(fits, "a start and a count that are not negative")?;
    }
    let high = m.int_op(IntOp::Mul, start, limit)?;
    let packed = m.int_op(IntOp::Add, high, count)?;
    let packed = m.integer(packed);
    SplicePacked::run(m, this, &[packed, values])
});

leaf_case!(Shift() "an Array that is not frozen" => |array, _, _| Some(unfrozen(array)?.shift().into()));

leaf_case!(Unshift(value) "an Array that is not frozen" => |array, value, _| {
    done(unfrozen(array)?.prepend(&[value]), array)
});

leaf_case!(Insert(index, value) "an index inside the Array" => |array, index, value| {
    done(unfrozen(array)?.splice(span(array.len(), index.as_fixnum()?, 0)?, &[value]), array)
});

leaf_case!(DeleteAt(index) "an index inside the Array" => |array, index, _| {
    let range = span(unfrozen(array)?.len(), index.as_fixnum()?, 1)?;
    array.get(range.start).inspect(|_| array.remove(range))
});

leaf_case!(Rotate(count) "a small Integer" => |array, count, _| {
    unfrozen(array)?.rotate(count.as_fixnum()?);
    Some(array.into())
});

leaf_case!(Concat(other) "an Array to append" => |array, other, _| {
    done(unfrozen(array)?.extend(other.cast::<Array>()?.as_slice()), array)
});
