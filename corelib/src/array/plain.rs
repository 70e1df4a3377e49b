//! Searching and adding up elements of built-in types, for loops in Ruby that are not yet compiled.
//!
//! Each primitive goes as far as it can without running Ruby code, and leaves the rest to its loop.

use crate::elements::{Likeness, are_fixnums, has_core_method};
use crate::string::Offset;
use truby_runtime::{Array, Value, primitive, sym};

/// The first index from `start` on whose element may equal `wanted`, or the size.
#[primitive("Array#__next_candidate")]
fn next_candidate(this: Array, wanted: Value, start: Offset) -> usize {
    let rest = this.as_slice().get(start.0..).unwrap_or_default();
    start.0 + Likeness::Equal.known_misses(rest.iter().copied(), wanted)
}

/// The indices of the elements that equal `wanted`, unless only Ruby code can tell.
#[primitive("Array#__indices_of")]
fn indices_of(this: Array, wanted: Value) -> Option<Array> {
    let (indices, mut index) = (Array::empty(), next_candidate(this, wanted, Offset(0)));
    while let Some(element) = this.get(index) {
        if Likeness::Equal.known(element, wanted)? {
            indices.push(index);
        }
        index = next_candidate(this, wanted, Offset(index + 1));
    }
    Some(indices)
}

/// How many of the last elements differ from `wanted`.
#[primitive("Array#__final_misses")]
fn final_misses(this: Array, wanted: Value) -> usize {
    Likeness::Equal.known_misses(this.as_slice().iter().rev().copied(), wanted)
}

/// How many of the first elements are Arrays that have something other than `wanted` at `index`.
#[primitive("Array#__misses_at")]
fn misses_at(this: Array, wanted: Value, index: Offset) -> usize {
    Likeness::Equal.known_misses(this.as_slice().iter().map_while(|row| row.cast::<Array>()?.get(index.0)), wanted)
}

/// `initial` plus the elements, if all are small Integers.
#[primitive("Array#__integer_sum")]
fn integer_sum(this: Array, initial: Value) -> Option<Value> {
    let start = initial.as_fixnum().filter(|_| are_fixnums(this.as_slice()) && has_core_method(initial, sym!("+")))?;
    let sum: i128 = this.as_slice().iter().map(|value| i128::from(value.bits() as i64 >> 1)).sum();
    Some((sum + i128::from(start)).into())
}

/// What `__sum_floats` makes of `initial` and the elements, if these are all Floats and the sum is finite.
#[primitive("Array#__float_sum")]
fn float_sum(this: Array, initial: Value) -> Option<f64> {
    let start = initial.as_float().or_else(|| Some(initial.as_fixnum()? as f64))?;
    let (total, lost) = this.as_slice().iter().try_fold((start, 0.0), |(total, lost): (f64, f64), term| {
        let term = term.as_float()?;
        let (larger, smaller) = if total.abs() >= term.abs() { (total, term) } else { (term, total) };
        Some((total + term, lost + ((larger - (total + term)) + smaller)))
    })?;
    Some(total + lost).filter(|sum| sum.is_finite())
}
