//! String.

use super::case;
use super::number::guard_int;
use super::object::{Instances, Strings};
use crate::machine::{Changes, Comparison, Leaf, Machine, RawField};
use truby_runtime::value::string::{CAPACITY_OFFSET, CODE_RANGE_OFFSET, CodeRange, LENGTH_OFFSET};
use truby_runtime::{Kind, Str, Value};

const LENGTH: RawField = RawField { offset: LENGTH_OFFSET, bytes: 4 };
const CAPACITY: RawField = RawField { offset: CAPACITY_OFFSET, bytes: 4 };
const CODE_RANGE: RawField = RawField { offset: CODE_RANGE_OFFSET, bytes: 1 };

#[inline(always)]
fn inside<M: Machine>(m: &mut M, string: M::Val, index: M::Val) -> Option<M::Int> {
    let (index, length) = (m.as_int(index)?, m.read_raw(string, LENGTH));
    let is_inside = m.is_below(index, length);
    m.guard(is_inside, "an index inside the String").map(|()| index)
}

case!(ByteSize(m, this) {
    let length = m.read_raw(this, LENGTH);
    Some(m.integer(length))
});

case!(AsciiLength(m, this) {
    let (code_range, length) = (m.read_raw(this, CODE_RANGE), m.read_raw(this, LENGTH));
    guard_int(m, code_range, Comparison::Equal, CodeRange::Ascii as i64, "a String known to be ASCII")?;
    Some(m.integer(length))
});

case!(IsEmpty(m, this) {
    let (length, zero) = (m.read_raw(this, LENGTH), m.int(0));
    let is_empty = m.compare_ints(Comparison::Equal, length, zero);
    Some(m.boolean(is_empty))
});

case!(GetByte(m, this, index) {
    let index = inside(m, this, index)?;
    let byte = m.string_byte(this, index);
    Some(m.integer(byte))
});

case!(SetByte(m, this, index, value) {
    let (index, byte, capacity) = (inside(m, this, index)?, m.as_int(value)?, m.read_raw(this, CAPACITY));
    m.guard_shape(this, Kind::String as u32, "a String that is not frozen")?;
    guard_int(m, capacity, Comparison::Greater, 0, "a String that does not share its bytes")?;
    let unknown = m.int(CodeRange::Unknown as i64);
    m.write_raw(this, CODE_RANGE, unknown);
    m.set_string_byte(this, index, byte);
    Some(value)
});

extern "C" fn same_text(a: Value, b: Value, _: Value) -> Value {
    a.cast::<Str>().zip(b.cast()).is_some_and(|(a, b)| a.same_text(b)).into()
}

case!(Equal(m, this, other) {
    Strings::guard(m, other)?;
    Some(m.leaf(Leaf { function: same_text, changes: Changes::Nothing }, [this, other, other]))
});
