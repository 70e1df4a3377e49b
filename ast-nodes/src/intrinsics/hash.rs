//! Hash, for keys whose `hash` and `eql?` are built in.

use super::number::with_constant;
use super::{case, guarded_leaf};
use crate::machine::{Changes, Comparison, IntOp, Leaf, Machine, RawField};
use truby_runtime::value::hash::{DEFAULT_IS_PROC, ENTRY_WORDS, ITERATIONS_OFFSET, LENGTH_OFFSET, USED_OFFSET};
use truby_runtime::{Hash, Value, sym};

const LENGTH: RawField = RawField { offset: LENGTH_OFFSET, bytes: 4 };
const USED: RawField = RawField { offset: USED_OFFSET, bytes: 4 };
const ITERATIONS: RawField = RawField { offset: ITERATIONS_OFFSET, bytes: 4 };

/// The hash, the key's code, and its position if it is present.
#[inline(always)]
fn find(hash: Value, key: Value) -> Option<(Hash, u64, Option<usize>)> {
    let hash: Hash = hash.cast()?;
    let code = hash.simple_code(key)?;
    Some((hash, code, hash.find_simple(key, code)))
}

#[inline]
fn has_own_default(hash: Hash) -> bool {
    hash.class_id().find_method(sym!("default")).is_some_and(|method| method.is_core())
}

extern "C" fn get(hash: Value, key: Value, _: Value) -> Value {
    match find(hash, key) {
        Some((hash, _, Some(position))) => hash.value_at(position),
        Some((hash, _, None)) if !hash.has_flag(DEFAULT_IS_PROC) && has_own_default(hash) => hash.default(),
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

extern "C" fn delete(hash: Value, key: Value, absent: Value) -> Value {
    match find(hash, key) {
        Some((hash, _, position)) if !hash.is_frozen() => position.map_or(absent, |position| hash.remove_at(position)),
        _ => Value::MISSING,
    }
}

extern "C" fn next_position(hash: Value, start: Value, _: Value) -> Value {
    hash.cast::<Hash>().zip(start.as_fixnum()).and_then(|(hash, start)| hash.next_position(start as usize)).into()
}

#[inline(always)]
fn try_leaf<M: Machine>(m: &mut M, leaf: Leaf, arguments: [M::Val; 3]) -> Option<M::Val> {
    guarded_leaf(m, leaf, arguments, "a key with a built-in hash, and no default block")
}

case!(Size(m, this) {
    let length = m.read_raw(this, LENGTH);
    Some(m.integer(length))
});

case!(IsEmpty(m, this) {
    let length = m.read_raw(this, LENGTH);
    Some(super::is_zero(m, length))
});

/// The value for `key` or `None`, if that is known at compile time.
#[inline(always)]
fn known_entry<M: Machine>(m: &mut M, hash: M::Val, key: M::Val) -> Option<Option<M::Val>> {
    let key = m.known_value(key).filter(|key| !key.is_pointer())?;
    let (keys, values) = m.virtual_hash(hash)?;
    Some(keys.iter().position(|&other| other == key).map(|position| values[position]))
}

case!(Get(m, this, key) {
    match known_entry(m, this, key) {
        Some(value) => Some(value.unwrap_or_else(|| m.nil())),
        None => try_leaf(m, Leaf { function: get, changes: Changes::Nothing }, [this, key, key]),
    }
});

case!(Lookup(m, this, key, absent) {
    match known_entry(m, this, key) {
        Some(value) => Some(value.unwrap_or(absent)),
        None => try_leaf(m, Leaf { function: lookup, changes: Changes::Nothing }, [this, key, absent]),
    }
});

case!(HasKey(m, this, key) {
    match known_entry(m, this, key) {
        Some(value) => Some(m.constant(value.is_some().into())),
        None => try_leaf(m, Leaf { function: has_key, changes: Changes::Nothing }, [this, key, key]),
    }
});

case!(Set(m, this, key, value) {
    try_leaf(m, Leaf { function: set, changes: Changes::RawFields }, [this, key, value]).map(|_| value)
});

case!(Delete(m, this, key, absent) { try_leaf(m, Leaf { function: delete, changes: Changes::RawFields }, [this, key, absent]) });

/// Guards that `position` holds an entry, or else a gap. Gives the place of its first word, and the key there.
#[inline(always)]
fn entry<M: Machine>(m: &mut M, hash: M::Val, position: M::Val, is_held: bool) -> Option<(M::Int, M::Val)> {
    let (position, used) = (m.as_int(position)?, m.read_raw(hash, USED));
    let is_inside = m.is_below(position, used);
    m.guard(is_inside, "a position inside the Hash")?;
    let word = with_constant(m, IntOp::Mul, position, ENTRY_WORDS as i64)?;
    let (key, missing) = (m.hash_word(hash, word), m.constant(Value::MISSING));
    let is_gap = m.identical(key, missing);
    let (test, expected) = if is_held { (m.not(is_gap), "an entry of the Hash") } else { (is_gap, "a removed entry") };
    m.guard(test, expected).map(|()| (word, key))
}

case!(SamePosition(m, this, start) { entry(m, this, start, true).map(|_| start) });

case!(NoPosition(m, this, start) {
    let (start, used) = (m.as_int(start)?, m.read_raw(this, USED));
    let is_beyond = m.compare_ints(Comparison::GreaterOrEqual, start, used);
    m.guard(is_beyond, "the end of the Hash").map(|()| m.nil())
});

case!(LaterPosition(m, this, start) {
    entry(m, this, start, false)?;
    Some(m.leaf(Leaf { function: next_position, changes: Changes::Nothing }, [this, start, start]))
});

case!(KeyAt(m, this, position) { entry(m, this, position, true).map(|(_, key)| key) });

case!(ValueAt(m, this, position) {
    let (word, _) = entry(m, this, position, true)?;
    with_constant(m, IntOp::Add, word, 1).map(|word| m.hash_word(this, word))
});

case!(CountIterations(m, this, change) {
    let (change, count) = (m.as_int(change)?, m.read_raw(this, ITERATIONS));
    let count = m.int_op(IntOp::Add, count, change)?;
    m.write_raw(this, ITERATIONS, count);
    Some(this)
});
