//! Array.

use super::case;
use super::number::{guard_int, with_constant};
use crate::machine::{Comparison, IntOp, Machine};
use truby_runtime::Kind;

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

case!(Last(m, this) { last_index(m, this).map(|index| m.array_element(this, index)) });
