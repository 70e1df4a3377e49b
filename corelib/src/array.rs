//! Array: making and copying one. Methods that yield or dispatch for each element are in `ruby/array`.
//!
//! Converting an argument may run Ruby code that changes the array, so its length is read only afterwards.

mod change;
mod combine;
mod compare;
mod join;
mod members;
mod plain;
mod positions;
mod read;

use truby_runtime::error::argument_error;
use truby_runtime::{Array, Class, Cx, Result, Value, primitive};

/// Ruby rejects a size beyond this as an argument. A smaller one can still fail for lack of memory.
const LARGEST_SIZE: usize = i64::MAX as usize / 8;

/// A count of elements that a program asked for.
fn checked_size(size: i64) -> Result<usize> {
    match usize::try_from(size) {
        Ok(size @ ..=LARGEST_SIZE) => Ok(size),
        Ok(_) => Err(argument_error("array size too big")),
        Err(_) => Err(argument_error("negative array size")),
    }
}

#[primitive("Array.__allocate")]
fn allocate(this: Class) -> Array {
    Array::allocate(this)
}

#[primitive("Array.[]")]
fn of(this: Class, values: &[Value]) -> Result<Array> {
    let array = Array::allocate(this);
    array.extend(values).map(|()| array)
}

/// An empty Array with room for as many elements as this one has.
#[primitive("Array#__room")]
fn room(this: Array) -> Array {
    Array::with_capacity(this.len())
}

/// Makes this `size` times `filler`, or with no filler empties it and leaves room for that many.
#[primitive("Array#__reset")]
fn reset(this: Array, size: Value, filler: Option<Value>) -> Result<Array> {
    this.check_mutable()?;
    let size = checked_size(size.as_fixnum().unwrap_or(i64::MAX))?;
    this.truncate(0);
    filler.map_or_else(|| this.reserve(size), |filler| this.resize(size, filler)).map(|()| this)
}

/// A new Array of the same elements, whatever the class of this one.
#[primitive("Array#__copy")]
pub fn copy(this: Array) -> Array {
    Array::from_slice(this.as_slice())
}

#[primitive("Array#replace", "Array#__replace")]
fn replace(cx: Cx, this: Array, other: Value) -> Result<Array> {
    this.check_mutable()?;
    let other: Array = cx.convert(other)?;
    this.replace(other).map(|()| this)
}

#[primitive("Array#initialize_copy", private)]
fn initialize_copy(cx: Cx, this: Array, other: Value) -> Result<Array> {
    replace(cx, this, other)
}
