//! The parts of Enumerable that need no block: sorting by built-in keys, and counting.

use crate::elements::{are_fixnums, have_plain_order, plain_order};
use truby_runtime::convert::Exact;
use truby_runtime::{Array, Cx, Hash, Result, Value, primitive};

/// `elements` in the order of `keys`, if that order is built in and total.
#[primitive("Primitive.sort_by_built_in_keys")]
fn sort_by_built_in_keys(elements: Exact<Array>, keys: Exact<Array>) -> Option<Array> {
    let keys = Some(keys.0.as_slice()).filter(|keys| have_plain_order(keys))?;
    let mut pairs: Vec<(Value, Value)> = keys.iter().copied().zip(elements.0.iter()).collect();
    match are_fixnums(keys) {
        true => pairs.sort_by_key(|pair| pair.0.bits() as i64),
        false => pairs.sort_by(|a, b| plain_order(a.0, b.0)),
    }
    Some(pairs.into_iter().map(|pair| pair.1).collect())
}

#[primitive("Array#__tally")]
fn tally(cx: Cx, this: Array) -> Result<Hash> {
    let counts = Hash::empty();
    for element in this.iter() {
        match counts.find(cx, element)? {
            (_, Some(position)) => {
                let count = counts.value_at(position).as_fixnum().unwrap_or_default();
                counts.set_value_at(position, Value::fixnum(count + 1));
            }
            (code, None) => counts.add(code, element, Value::fixnum(1)),
        }
    }
    Ok(counts)
}

/// Counts `element` once more, in a Hash that no program has seen yet.
#[primitive("Hash#__tally_one")]
fn tally_one(cx: Cx, this: Hash, element: Value) -> Result<()> {
    let (code, position) = this.find(cx, element)?;
    let count = position.and_then(|position| this.value_at(position).as_fixnum()).unwrap_or_default();
    this.put(position, code, element, Value::fixnum(count + 1));
    Ok(())
}
