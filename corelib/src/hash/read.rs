//! Reading a Hash by key, by position and as a whole.

use super::held;
use crate::elements::Likeness;
use truby_runtime::value::hash::{BY_IDENTITY, DEFAULT_IS_PROC};
use truby_runtime::{Array, Cx, Hash, Result, Value, primitive};

#[primitive("Hash#size", "Hash#length")]
fn size(this: Hash) -> usize {
    this.len()
}

#[primitive("Hash#empty?")]
fn is_empty(this: Hash) -> bool {
    this.is_empty()
}

#[primitive("Hash#compare_by_identity?")]
fn compares_by_identity(this: Hash) -> bool {
    this.has_flag(BY_IDENTITY)
}

#[primitive("Hash#__iterating?")]
fn is_iterating(this: Hash) -> bool {
    this.iterations() > 0
}

#[primitive("Hash#default_proc", "Hash#__default_proc")]
fn default_proc(this: Hash) -> Option<Value> {
    this.has_flag(DEFAULT_IS_PROC).then(|| this.default())
}

#[primitive("Hash#__default_value")]
fn default_value(this: Hash) -> Option<Value> {
    (!this.has_flag(DEFAULT_IS_PROC)).then(|| this.default())
}

/// The value for `key`, or `absent`.
#[primitive("Hash#__lookup")]
fn lookup(cx: Cx, this: Hash, key: Value, absent: Value) -> Result {
    Ok(this.get(cx, key)?.unwrap_or(absent))
}

#[primitive("Hash#include?", "Hash#key?", "Hash#has_key?", "Hash#member?")]
fn has_key(cx: Cx, this: Hash, key: Value) -> Result<bool> {
    Ok(this.find(cx, key)?.1.is_some())
}

#[primitive("Hash#__next_position")]
fn next_position(this: Hash, start: Value) -> Option<usize> {
    this.next_position(start.as_fixnum()? as usize)
}

#[primitive("Hash#__key_at")]
fn key_at(this: Hash, position: Value) -> Option<Value> {
    held(this, position).map(|position| this.key_at(position))
}

#[primitive("Hash#__value_at")]
fn value_at(this: Hash, position: Value) -> Option<Value> {
    held(this, position).map(|position| this.value_at(position))
}

#[primitive("Hash#keys", "Hash#__keys")]
fn keys(this: Hash) -> Array {
    this.list(|key, _| key)
}

#[primitive("Hash#values")]
fn all_values(this: Hash) -> Array {
    this.list(|_, value| value)
}

#[primitive("Hash#to_a", "Hash#__pairs")]
fn pairs(this: Hash) -> Array {
    this.list(|key, value| Array::from_slice(&[key, value]).into())
}

/// A position before which no value equals `wanted`.
#[primitive("Hash#__value_candidate")]
fn value_candidate(this: Hash, wanted: Value) -> usize {
    let values = (0..).map_while(|position| this.entry_at(position)).map(|entry| entry.1);
    Likeness::Equal.known_misses(values, wanted)
}
