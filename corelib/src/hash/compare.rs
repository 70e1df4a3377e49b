//! Equality, inclusion and hashing of Hashes. None of these depends on the order of entries.

use super::iterating;
use crate::elements::{CYCLIC_CODE, Likeness, fold_codes};
use crate::recursion::recursive;
use truby_runtime::value::hash::BY_IDENTITY;
use truby_runtime::value::key;
use truby_runtime::{Cx, Hash, Result, Value, primitive, sym};

/// Whether `whole` has every entry of `part`.
fn includes(cx: Cx, likeness: Likeness, whole: Hash, part: Hash) -> Result<bool> {
    iterating(part, || {
        for (key, value) in part.iter() {
            if !whole.get(cx, key)?.map_or(Ok(false), |other| likeness.holds(cx, value, other))? {
                return Ok(false);
            }
        }
        Ok(true)
    })
}

fn alike(cx: Cx, likeness: Likeness, hash: Hash, other: Value) -> Result<bool> {
    let Some(other) = other.cast::<Hash>() else { return likeness.ask_other(cx, *hash, other, sym!("to_hash")) };
    if hash == other || hash.len() != other.len() || hash.is_empty() {
        return Ok(hash.len() == other.len());
    }
    if hash.has_flag(BY_IDENTITY) != other.has_flag(BY_IDENTITY) {
        return Ok(false);
    }
    recursive(likeness.name(), *hash, *other, |is_recursive| Ok(is_recursive || includes(cx, likeness, other, hash)?))
}

#[primitive("Hash#==")]
fn equal(cx: Cx, this: Hash, other: Value) -> Result<bool> {
    alike(cx, Likeness::Equal, this, other)
}

#[primitive("Hash#eql?")]
fn eql(cx: Cx, this: Hash, other: Value) -> Result<bool> {
    alike(cx, Likeness::Eql, this, other)
}

#[primitive("Hash#<=")]
fn is_subset(cx: Cx, this: Hash, other: Hash) -> Result<bool> {
    Ok(this.len() <= other.len() && includes(cx, Likeness::Equal, other, this)?)
}

#[primitive("Hash#<")]
fn is_proper_subset(cx: Cx, this: Hash, other: Hash) -> Result<bool> {
    Ok(this.len() < other.len() && is_subset(cx, this, other)?)
}

#[primitive("Hash#>=")]
fn is_superset(cx: Cx, this: Hash, other: Hash) -> Result<bool> {
    is_subset(cx, other, this)
}

#[primitive("Hash#>")]
fn is_proper_superset(cx: Cx, this: Hash, other: Hash) -> Result<bool> {
    is_proper_subset(cx, other, this)
}

fn code(cx: Cx, hash: Hash) -> Result<u64> {
    let mut sum = 0u64;
    for (key, value) in hash.iter() {
        match fold_codes(cx, 0, [key, value])? {
            CYCLIC_CODE => return Ok(CYCLIC_CODE),
            code => sum = sum.wrapping_add(code),
        }
    }
    Ok(key::combine(!(hash.len() as u64), sum))
}

#[primitive("Hash#hash")]
fn hash(cx: Cx, this: Hash) -> Result {
    let fold = |is_recursive| if is_recursive { Ok(CYCLIC_CODE) } else { iterating(this, || code(cx, this)) };
    recursive(sym!("hash"), *this, Value::NIL, fold).map(key::hash_of_code)
}
