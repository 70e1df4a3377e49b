//! Unchecked access to cells, for the machines alone. It is to the interpreter what a load or a store is to compiled
//! code: sound because the node that asks has guarded on the class or shape that gives the cell its layout.

use super::Handle;
use crate::{Value, gc};

/// `value` as the handle that it is known to be.
#[inline(always)]
pub fn assume<T: Handle>(value: Value) -> T {
    // SAFETY: the caller has guarded on the kind.
    unsafe { T::from_value(value).unwrap_unchecked() }
}

#[inline(always)]
pub fn word(object: Value, index: usize) -> Value {
    // SAFETY: the caller has guarded that this word holds a value.
    unsafe { *object.word(index) }
}

#[inline(always)]
pub fn set_word(object: Value, index: usize, value: Value) {
    // SAFETY: the caller has guarded that this word is for a value.
    unsafe { *object.word(index) = value };
    // SAFETY: the object has a header.
    if unsafe { *object.word::<u8>(0) } & super::NEEDS_BARRIER != 0 && value.is_pointer() {
        gc::remember(object);
    }
}

/// The unsigned number of 1, 4 or 8 `bytes` at `offset`.
#[inline(always)]
pub fn number(object: Value, offset: usize, bytes: usize) -> i64 {
    let address = object.word::<u8>(0).wrapping_add(offset);
    // SAFETY: the caller has guarded that the cell has such a number.
    unsafe {
        match bytes {
            1 => (*address).into(),
            4 => (*address.cast::<u32>()).into(),
            _ => *address.cast::<i64>(),
        }
    }
}

#[inline(always)]
pub fn set_number(object: Value, offset: usize, bytes: usize, number: i64) {
    let address = object.word::<u8>(0).wrapping_add(offset);
    // SAFETY: the caller has guarded that the cell has such a number.
    unsafe {
        match bytes {
            1 => *address = number as u8,
            4 => *address.cast::<u32>() = number as u32,
            _ => *address.cast::<i64>() = number,
        }
    }
}

/// A cell of `size` bytes that starts with `words`, which are all that its header promises.
#[inline(always)]
pub fn allocate(words: &[u64], size: usize) -> Value {
    assert!(size_of_val(words) <= size);
    let object = gc::allocate(words[0], size);
    // SAFETY: the cell has the room.
    unsafe { object.word::<u64>(0).copy_from_nonoverlapping(words.as_ptr(), words.len()) };
    object
}
