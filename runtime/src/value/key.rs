//! Values as the keys of a Hash: their codes and `eql?`, with no Ruby code run while both are the core's own.
//!
//! A code has 63 bits, and stands for exactly one small Integer, which is what a built-in `hash` answers. So an object
//! whose `hash` answers the same as a String's is found where that String is.

use crate::{Array, Cx, Integer, Kind, Result, Str, Value, builtin, sym, vm};
use std::hash::BuildHasher;

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
const GOLDEN_INVERSE: u64 = 0xf1de_83e1_9937_733d;
const _: () = assert!(GOLDEN.wrapping_mul(GOLDEN_INVERSE) == 1);
/// Arrays that nest deeper than this may hold themselves, and are left to `Array#hash`.
const DEEPEST: usize = 3;

/// The code of a sequence whose code so far is `code`, after one more element.
#[inline(always)]
pub fn combine(code: u64, next: u64) -> u64 {
    let product = u128::from(code.rotate_left(23) ^ next ^ vm().hash_seed) * u128::from(GOLDEN);
    (product as u64 ^ (product >> 64) as u64) >> 1
}

/// The code of a key that is `eql?` only to itself. `Kernel#hash` answers this one.
#[inline(always)]
pub fn identity_code(key: Value) -> u64 {
    combine(0, key.bits())
}

/// What `hash` answers for a key that has `code`.
#[inline]
pub fn hash_of_code(code: u64) -> Value {
    Value::fixnum(code.reverse_bits().wrapping_mul(GOLDEN_INVERSE) as i64 >> 1)
}

/// The code of a symbol, a number or a string, whatever its `hash` has become.
#[inline(always)]
pub fn simple_code(key: Value) -> Option<u64> {
    match key.kind() {
        Kind::Immediate => Some(identity_code(key)),
        Kind::String => key.cast::<Str>().map(|string| vm().hasher.hash_one(string.bytes()) >> 1),
        Kind::Float => key.as_float().map(|float| combine(1, (float + 0.0).to_bits())),
        _ => key.as_bignum().map(|big| vm().hasher.hash_one(&*big) >> 1),
    }
}

/// Whether the `hash` and `eql?` of `key` are the ones that the core defines in `owner`.
#[inline]
fn is_built_in(key: Value, owner: crate::class::ClassId) -> bool {
    let method = |name| key.class_id().find_method(name);
    let is_own = |name| method(name).is_some_and(|method| method.owner.id == owner && method.is_core());
    is_own(sym!("hash")) && is_own(sym!("eql?"))
}

/// The code of `key`, if neither finding it nor [`known_eql`] needs Ruby code.
#[inline]
pub fn known_code(key: Value) -> Option<u64> {
    if key.class_id() == builtin::STRING { simple_code(key) } else { nested_code(key, 0) }
}

fn nested_code(key: Value, depth: usize) -> Option<u64> {
    if let Some(array) = key.cast::<Array>() {
        (depth < DEEPEST && is_built_in(key, builtin::ARRAY)).then_some(())?;
        return array.as_slice().iter().try_fold(array.len() as u64, |code, &element| {
            let next = if element.is_pointer() { nested_code(element, depth + 1) } else { simple_code(element) };
            Some(combine(code, next?))
        });
    }
    if key.has_kind(Kind::String) && key.class_id() != builtin::STRING && !is_built_in(key, builtin::STRING) {
        return None;
    }
    simple_code(key).or_else(|| is_built_in(key, builtin::KERNEL).then(|| identity_code(key)))
}

/// `eql?`, for a key that has a [`known_code`] and is not identical to `other`.
#[inline]
pub fn known_eql(key: Value, other: Value) -> bool {
    match key.kind() {
        Kind::Immediate => false,
        Kind::String => key.cast::<Str>().zip(other.cast()).is_some_and(|(a, b)| a.same_text(b)),
        Kind::Float => key.as_float() == other.as_float(),
        Kind::Array => key.cast::<Array>().zip(other.cast()).is_some_and(|(a, b)| same_elements(a, b)),
        _ => key.as_bignum().zip(other.as_bignum()).is_some_and(|(a, b)| *a == *b),
    }
}

fn same_elements(a: Array, b: Array) -> bool {
    a.len() == b.len() && a.as_slice().iter().zip(b.as_slice()).all(|(&a, &b)| a == b || known_eql(a, b))
}

/// The code of any key.
#[inline]
pub fn code(cx: Cx, key: Value) -> Result<u64> {
    known_code(key).map_or_else(|| ask_code(cx, key), Ok)
}

/// The code that the `hash` of `key` stands for.
pub fn ask_code(cx: Cx, key: Value) -> Result<u64> {
    Ok(match cx.convert(cx.call(key, sym!("hash"), &[])?)? {
        Integer::Small(hash) => ((hash as u64) << 1).wrapping_mul(GOLDEN).reverse_bits(),
        big => simple_code(big.into()).unwrap_or_default(),
    })
}

/// Identity or `eql?`.
#[inline]
pub fn eql(cx: Cx, key: Value, other: Value) -> Result<bool> {
    if key == other || !key.is_pointer() || key.class_id() == builtin::STRING {
        return Ok(key == other || known_eql(key, other));
    }
    Ok(cx.call(key, sym!("eql?"), &[other])?.is_truthy())
}
