//! Telling the Hashes of a double splat apart by their keys, so that the call goes on as if those were written out.
//!
//! Each short list of symbols that occurs gets a number. 0 is the empty list, and 1 stands for all that have none.

use crate::machine::{Changes, Leaf, Machine};
use crate::semantics::Values;
use smallvec::SmallVec;
use std::cell::RefCell;
use truby_runtime::value::raw;
use truby_runtime::{Hash, Symbol, Value};

const LONGEST_LIST: usize = 8;
const MOST_LISTS: usize = 4096;
const UNNUMBERED: usize = 1;
const FIRST_NUMBER: usize = 2;

type Lists = indexmap::IndexSet<&'static [Value], rustc_hash::FxBuildHasher>;
thread_local!(static LISTS: RefCell<Lists> = RefCell::default());

fn number_of(keys: &[Value]) -> usize {
    if keys.is_empty() {
        return 0;
    }
    if keys.len() > LONGEST_LIST || keys.iter().any(|key| key.cast::<Symbol>().is_none()) {
        return UNNUMBERED;
    }
    LISTS.with_borrow_mut(|lists| match lists.get_index_of(keys) {
        Some(index) => FIRST_NUMBER + index,
        None if lists.len() == MOST_LISTS => UNNUMBERED,
        None => FIRST_NUMBER + lists.insert_full(Vec::leak(keys.to_vec())).0,
    })
}

extern "C" fn number_of_hash(hash: Value, _: Value, _: Value) -> Value {
    let keys = raw::assume::<Hash>(hash).iter().map(|(key, _)| key).take(LONGEST_LIST + 1);
    number_of(&keys.collect::<SmallVec<[Value; LONGEST_LIST + 1]>>()).into()
}

extern "C" fn nth_value(hash: Value, index: Value, _: Value) -> Value {
    index.as_fixnum().and_then(|index| raw::assume::<Hash>(hash).iter().nth(index as usize)).map(|entry| entry.1).into()
}

/// The number of the keys of `hash`.
pub fn number<M: Machine>(m: &mut M, hash: M::Val) -> M::Int {
    if let Some((keys, _)) = m.virtual_hash(hash) {
        return m.int(number_of(keys) as i64);
    }
    let number = m.leaf(Leaf { function: number_of_hash, changes: Changes::Nothing }, [hash; 3]);
    m.untag(number)
}

pub fn names(number: u64) -> Option<&'static [Value]> {
    match number as usize {
        0 => Some(&[]),
        number => LISTS.with_borrow(|lists| lists.get_index(number.checked_sub(FIRST_NUMBER)?).copied()),
    }
}

/// The values of `hash`, which has `count` of them.
pub fn values<M: Machine>(m: &mut M, hash: M::Val, count: usize) -> Values<M> {
    if let Some((_, values)) = m.virtual_hash(hash) {
        return values.into();
    }
    let value = |index: usize| {
        let index = m.constant(index.into());
        m.leaf(Leaf { function: nth_value, changes: Changes::Nothing }, [hash, index, index])
    };
    (0..count).map(value).collect()
}
