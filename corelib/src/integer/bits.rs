//! An Integer as bits: two's complement, with the sign repeated without end.

use super::arithmetic::negate;
use super::check_size;
use crate::numeric::{big, coerce, is_negative};
use dashu_int::ops::{BitTest, UnsignedAbs};
use truby_runtime::Integer::{Big, Small};
use truby_runtime::{Cx, Integer, Result, Value, builtin, primitive, raise, sym};

macro_rules! bitwise {
    ($method:tt, $name:ident, $operator:tt, $symbol:literal) => {
        #[primitive($method)]
        fn $name(cx: Cx, this: Integer, other: Value) -> Result {
            match (this, other.cast()) {
                (Small(a), Some(Small(b))) => Ok((a $operator b).into()),
                (a, Some(b)) => Ok((big(&a).as_ref() $operator big(&b).as_ref()).into()),
                (a, None) => coerce::bitwise(cx, a.into(), sym!($symbol), other),
            }
        }
    };
}
bitwise!("Integer#&", and, &, "&");
bitwise!("Integer#|", or, |, "|");
bitwise!("Integer#^", xor, ^, "^");

#[primitive("Integer#~")]
fn invert(this: Integer) -> Value {
    match this {
        Small(small) => (!small).into(),
        Big(big) => (!&*big).into(),
    }
}

/// A longer shift would make an Integer of over 512 MB.
const LONGEST_SHIFT: i64 = u32::MAX as i64;

fn shift(number: Integer, left: Integer) -> Result {
    let too_wide = || raise(builtin::RANGE_ERROR, "shift width too big");
    Ok(match (number, left) {
        (Small(0), _) => Value::fixnum(0),
        (Small(small), Small(count @ 0..=64)) => (i128::from(small) << count).into(),
        (Small(small), Small(count @ ..0)) => (small >> (-count).min(63)).into(),
        (Big(big), Small(count @ ..0)) => (&*big >> (-count as usize).min(big.bit_len() + 1)).into(),
        (_, Small(count)) => {
            let number = big(&number);
            check_size(number.bit_len() as u128 + count as u128)?;
            if count > LONGEST_SHIFT {
                return Err(too_wide());
            }
            (&*number << count as usize).into()
        }
        (_, Big(_)) if is_negative(left) => Value::fixnum(-i64::from(is_negative(number))),
        (_, Big(_)) => return Err(too_wide()),
    })
}

#[primitive("Integer#<<")]
fn shift_left(this: Integer, count: Integer) -> Result {
    shift(this, count)
}

#[primitive("Integer#>>")]
fn shift_right(cx: Cx, this: Integer, count: Integer) -> Result {
    shift(this, cx.convert(negate(count))?)
}

#[primitive("Integer#[]")]
fn bit(cx: Cx, this: Integer, index: Value, length: Option<Value>) -> Result {
    if let Some(length) = length {
        return cx.call(this, sym!("%bit_field"), &[index, length]);
    }
    if crate::range_bounds::is_range(index) {
        return cx.call(this, sym!("%bit_range"), &[index]);
    }
    let is_set = match cx.convert(index)? {
        index if is_negative(index) => false,
        Small(index) => big(&this).bit(index as usize),
        Big(_) => is_negative(this),
    };
    Ok(Value::fixnum(is_set.into()))
}

#[primitive("Integer#bit_length")]
fn bit_length(this: Integer) -> usize {
    match this {
        Small(small) => 64 - (small ^ small >> 63).leading_zeros() as usize,
        Big(big) if is_negative(this) => (!&*big).bit_len(),
        Big(big) => big.bit_len(),
    }
}

#[primitive("Integer#size")]
fn size(this: Integer) -> usize {
    match this {
        Small(_) => size_of::<i64>(),
        Big(big) => (&*big).unsigned_abs().bit_len().div_ceil(8),
    }
}
