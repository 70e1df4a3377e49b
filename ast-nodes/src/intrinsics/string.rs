//! String.

use super::number::guard_int;
use super::object::{Instances, Strings};
use super::{case, done, guarded_leaf, leaf_case, span};
use crate::machine::{Changes, Comparison, IntOp, Leaf, Machine, RawField};
use truby_runtime::value::string::{CAPACITY_OFFSET, CODE_RANGE_OFFSET, CodeRange, ENCODING_OFFSET, LENGTH_OFFSET};
use truby_runtime::{Encoding, Kind, Str, Unwind, Value};

const LENGTH: RawField = RawField { offset: LENGTH_OFFSET, bytes: 4 };
const CAPACITY: RawField = RawField { offset: CAPACITY_OFFSET, bytes: 4 };
const ENCODING: RawField = RawField { offset: ENCODING_OFFSET, bytes: 1 };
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

case!(BinaryLength(m, this) {
    let (encoding, length) = (m.read_raw(this, ENCODING), m.read_raw(this, LENGTH));
    guard_int(m, encoding, Comparison::Equal, Encoding::BINARY.0.into(), "a binary String")?;
    Some(m.integer(length))
});

case!(IsEmpty(m, this) {
    let length = m.read_raw(this, LENGTH);
    Some(super::is_zero(m, length))
});

case!(GetByte(m, this, index) {
    let index = inside(m, this, index)?;
    let byte = m.string_byte(this, index);
    Some(m.integer(byte))
});

#[inline(always)]
fn writable_at<M: Machine>(m: &mut M, string: M::Val, index: M::Val) -> Option<M::Int> {
    let (index, capacity) = (inside(m, string, index)?, m.read_raw(string, CAPACITY));
    m.guard_shape(string, Kind::String as u32, "a String that is not frozen")?;
    guard_int(m, capacity, Comparison::Greater, 0, "a String that does not share its bytes").map(|()| index)
}

case!(
    /// Any byte into a String of unknown code range, or an ASCII one into ASCII.
    SetByteInCodeRange(m, this, index, value) {
        let (index, byte, code_range) = (writable_at(m, this, index)?, m.as_int(value)?, m.read_raw(this, CODE_RANGE));
        let (high, seven) = (m.int(0x80), m.int(7));
        let high_bit = m.int_op(IntOp::And, byte, high)?;
        let beyond_ascii = m.int_op(IntOp::ShiftRight, high_bit, seven)?;
        let worst = m.int_op(IntOp::Add, code_range, beyond_ascii)?;
        guard_int(m, worst, Comparison::LessOrEqual, CodeRange::Ascii as i64, "a byte that keeps the code range")?;
        m.set_string_byte(this, index, byte);
        Some(value)
    }
);

case!(SetByte(m, this, index, value) {
    let (index, byte, unknown) = (writable_at(m, this, index)?, m.as_int(value)?, m.int(CodeRange::Unknown as i64));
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

extern "C" fn order(a: Value, b: Value, _: Value) -> Value {
    a.cast::<Str>().zip(b.cast()).map(|(a, b)| a.order(b) as i32).into()
}

case!(Order(m, this, other) {
    Strings::guard(m, other)?;
    Some(m.leaf(Leaf { function: order, changes: Changes::Nothing }, [this, other, other]))
});

case!(AsciiOrd(m, this) {
    let (code_range, length, zero) = (m.read_raw(this, CODE_RANGE), m.read_raw(this, LENGTH), m.int(0));
    guard_int(m, code_range, Comparison::Equal, CodeRange::Ascii as i64, "a String known to be ASCII")?;
    guard_int(m, length, Comparison::Greater, 0, "a String that is not empty")?;
    let byte = m.string_byte(this, zero);
    Some(m.integer(byte))
});

type This = Str;
const CHANGES: Changes = Changes::RawFields;

/// `other`, if it is a String that leaves the encoding of `string` as it is when they are joined.
#[inline(always)]
fn joinable(string: Str, other: Value) -> Option<Str> {
    let fits = |other: &Str| {
        other.encoding() == string.encoding() || string.encoding().is_ascii_compatible() && other.is_ascii()
    };
    other.cast().filter(fits)
}

leaf_case!(Append(other) "a String to append in the same encoding" => |string, other, _| {
    let other = joinable(string, other).filter(|_| !string.is_frozen())?;
    done(string.append_string(other), string)
});

leaf_case!(AppendByte(code) "a character of one byte to append" => |string, code, _| {
    let (byte, encoding) = (u8::try_from(code.as_fixnum()?).ok()?, string.encoding());
    if string.is_frozen() || !(encoding == Encoding::BINARY || byte.is_ascii() && encoding.is_ascii_compatible()) {
        return None;
    }
    let known = string.code_range();
    let result = done(string.append(&[byte]), string)?;
    if !byte.is_ascii() {
        string.set_code_range(CodeRange::Valid);
    } else if known != CodeRange::Broken {
        string.set_code_range(known);
    }
    Some(result)
});

leaf_case!(Plus(other) "a String to add in the same encoding" => |string, other, _| {
    string.followed_by(joinable(string, other)?).map_err(Unwind::take).ok().map(Value::from)
});

/// Whether each byte is known to be a character.
#[inline(always)]
fn is_single_byte(string: Str) -> bool {
    string.encoding() == Encoding::BINARY || string.is_ascii()
}

#[inline(always)]
fn bytes_from(string: Str, start: Value, count: Value) -> Option<Value> {
    Some(string.byte_slice(span(string.len(), start.as_fixnum()?, count.as_fixnum()?)?).into())
}

leaf_case!(CharAt(index) "an index into characters of one byte" => |string, index, _| {
    let index = index.as_fixnum().filter(|_| is_single_byte(string))?;
    let offset = usize::try_from(if index < 0 { index + string.len() as i64 } else { index }).ok();
    Some(offset.filter(|&offset| offset < string.len()).map(|offset| string.byte_slice(offset..offset + 1)).into())
});

leaf_case!(Slice(start, count) "a start and a count of characters of one byte" => |string, start, count| {
    is_single_byte(string).then(|| bytes_from(string, start, count))?
});

leaf_case!(ByteSlice(start, count) "a start and a count inside the String" => bytes_from);

/// The bytes of `affix`, if comparing bytes is enough to find it at an end of `string`.
#[inline(always)]
fn plain_affix<'a>(string: Str, affix: Value) -> Option<&'a [u8]> {
    let is_simple = string.encoding() == Encoding::UTF_8 || is_single_byte(string);
    affix.cast::<Str>().filter(|affix| is_simple && affix.is_ascii()).map(Str::bytes)
}

leaf_case!(StartsWith(prefix) "an ASCII prefix" => |string, prefix, _| {
    Some(string.bytes().starts_with(plain_affix(string, prefix)?).into())
});

leaf_case!(EndsWith(suffix) "an ASCII suffix" => |string, suffix, _| {
    Some(string.bytes().ends_with(plain_affix(string, suffix)?).into())
});
