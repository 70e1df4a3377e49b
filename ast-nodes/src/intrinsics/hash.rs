//! Hash, for keys whose `hash` and `eql?` are built in. A leaf answers [`Value::MISSING`] when it cannot do the job.

use super::case;
use crate::machine::{Changes, Comparison, Leaf, Machine, RawField};
use truby_runtime::value::hash::{DEFAULT_IS_PROC, LENGTH_OFFSET};
use truby_runtime::{Hash, Value, builtin};

const LENGTH: RawField = RawField { offset: LENGTH_OFFSET, bytes: 4 };

/// The hash, the key's code, and its position if it is present.
#[inline(always)]
fn find(hash: Value, key: Value) -> Option<(Hash, u64, Option<usize>)> {
    let hash: Hash = hash.cast()?;
    let code = hash.simple_code(key)?;
    Some((hash, code, hash.find_simple(key, code)))
}

extern "C" fn get(hash: Value, key: Value, _: Value) -> Value {
    match find(hash, key) {
        Some((hash, _, Some(position))) => hash.value_at(position),
        // A subclass may override `default`.
        Some((hash, _, None)) if !hash.has_flag(DEFAULT_IS_PROC) && hash.class_id() == builtin::HASH => hash.default(),
        _ => Value::MISSING,
    }
}

extern "C" fn lookup(hash: Value, key: Value, absent: Value) -> Value {
    find(hash, key)
        .map_or(Value::MISSING, |(hash, _, position)| position.map_or(absent, |position| hash.value_at(position)))
}

extern "C" fn has_key(hash: Value, key: Value, _: Value) -> Value {
    find(hash, key).map_or(Value::MISSING, |(_, _, position)| position.is_some().into())
}

extern "C" fn set(hash: Value, key: Value, value: Value) -> Value {
    match find(hash, key) {
        Some((hash, code, position)) if !hash.is_frozen() && (position.is_some() || hash.iterations() == 0) => {
            hash.put(position, code, key, value);
            Value::NIL
        }
        _ => Value::MISSING,
    }
}

#[inline(always)]
fn try_leaf<M: Machine>(m: &mut M, leaf: Leaf, arguments: [M::Val; 3]) -> Option<M::Val> {
    let (result, missing) = (m.leaf(leaf, arguments), m.constant(Value::MISSING));
    let failed = m.identical(result, missing);
    let succeeded = m.not(failed);
    m.guard(succeeded, "a key with a built-in hash, and no default block").map(|()| result)
}

case!(Size(m, this) {
    let length = m.read_raw(this, LENGTH);
    Some(m.integer(length))
});

case!(IsEmpty(m, this) {
    let (length, zero) = (m.read_raw(this, LENGTH), m.int(0));
    let is_empty = m.compare_ints(Comparison::Equal, length, zero);
    Some(m.boolean(is_empty))
});

case!(Get(m, this, key) { try_leaf(m, Leaf { function: get, changes: Changes::Nothing }, [this, key, key]) });

case!(Lookup(m, this, key, absent) { try_leaf(m, Leaf { function: lookup, changes: Changes::Nothing }, [this, key, absent]) });

case!(HasKey(m, this, key) { try_leaf(m, Leaf { function: has_key, changes: Changes::Nothing }, [this, key, key]) });

case!(Set(m, this, key, value) {
    try_leaf(m, Leaf { function: set, changes: Changes::RawFields }, [this, key, value]).map(|_| value)
});
