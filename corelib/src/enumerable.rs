//! The part of `Enumerable#sort_by` that needs no Ruby code.

use crate::elements::known_order;
use std::cmp::Ordering;
use truby_runtime::convert::Exact;
use truby_runtime::{Array, Str, Value, primitive};

/// `elements` in the order of `keys`, if that order is built in and total.
#[primitive("Primitive.sort_by_built_in_keys")]
fn sort_by_built_in_keys(elements: Exact<Array>, keys: Exact<Array>) -> Option<Array> {
    let first = keys.0.get(0)?;
    let mut pairs: Vec<(Value, Value)> = keys.0.iter().zip(elements.0.iter()).collect();
    pairs.iter().try_for_each(|pair| known_order(pair.0, first).map(drop))?;
    if first.as_fixnum().is_some() {
        pairs.sort_by_key(|pair| pair.0.as_fixnum());
    } else if first.as_float().is_some() {
        pairs.sort_by(|a, b| a.0.as_float().partial_cmp(&b.0.as_float()).unwrap_or(Ordering::Equal));
    } else {
        pairs.sort_by_key(|pair| pair.0.cast().map(Str::bytes));
    }
    Some(pairs.into_iter().map(|pair| pair.1).collect())
}
