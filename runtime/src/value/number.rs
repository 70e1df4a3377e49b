//! Integers and floats as values. An integer that fits 63 bits is never on the heap.

use super::{FROZEN, Handle, header};
use crate::{Foreign, Gc, Kind, Value, builtin, gc};

pub use dashu_int::IBig as BigInt;

pub const FIXNUM_MAX: i64 = i64::MAX >> 1;
pub const FIXNUM_MIN: i64 = i64::MIN >> 1;

/// Adding this and rotating brings two exponent bits down to the tag. They come out as the tag for zero, the
/// infinities and magnitudes from 2^-127 to 2^129, so those floats need no heap and decode without a branch.
/// NaN stays on the heap, since its identity shows (`[nan] == [nan]`).
pub const FLONUM_BIAS: u64 = 5 << 59;
pub const FLONUM_ROTATION: u32 = 4;

impl Foreign for BigInt {}

impl Value {
    /// `number` fits 63 bits.
    #[inline(always)]
    pub const fn fixnum(number: i64) -> Value {
        debug_assert!(FIXNUM_MIN <= number && number <= FIXNUM_MAX);
        Value::immediate((number as u64) << 1 | 1)
    }

    #[inline(always)]
    pub fn as_fixnum(self) -> Option<i64> {
        (self.bits() & 1 == 1).then_some(self.bits() as i64 >> 1)
    }

    #[inline(always)]
    pub fn as_float(self) -> Option<f64> {
        if self.bits() & 3 == 2 {
            Some(f64::from_bits(self.bits().rotate_right(FLONUM_ROTATION).wrapping_sub(FLONUM_BIAS)))
        } else {
            // SAFETY: a float on the heap is its header and its bits.
            self.has_kind(Kind::Float).then(|| unsafe { *self.word::<f64>(1) })
        }
    }

    #[inline]
    pub fn as_bignum(self) -> Option<Gc<BigInt>> {
        self.cast()
    }
}

impl From<i64> for Value {
    #[inline(always)]
    fn from(number: i64) -> Value {
        match number.checked_add(number) {
            Some(doubled) => Value::immediate(doubled as u64 | 1),
            None => wide(number.into()),
        }
    }
}

#[cold]
fn wide(number: i128) -> Value {
    BigInt::from(number).into()
}

macro_rules! from_integers {
    ($($kind:ty),*) => {$(
        impl From<$kind> for Value {
            #[inline(always)]
            fn from(number: $kind) -> Value {
                let number = number as i128;
                i64::try_from(number).map_or_else(|_| wide(number), Value::from)
            }
        }
    )*};
}
from_integers!(u8, i32, u32, u64, usize, isize, i128);

impl From<BigInt> for Value {
    fn from(number: BigInt) -> Value {
        match i64::try_from(&number) {
            Ok(small @ FIXNUM_MIN..=FIXNUM_MAX) => Value::fixnum(small),
            // Up to two words are stored inside a `BigInt`. Hash functions and generators make many of those.
            _ if number.as_sign_words().1.len() <= 2 => Gc::never_dropped(builtin::INTEGER, number).value().freeze(),
            _ => {
                gc::account(size_of_val(number.as_sign_words().1));
                Gc::new(builtin::INTEGER, number).value().freeze()
            }
        }
    }
}

impl From<f64> for Value {
    #[inline(always)]
    fn from(number: f64) -> Value {
        let bits = number.to_bits().wrapping_add(FLONUM_BIAS).rotate_left(FLONUM_ROTATION);
        if bits & 3 == 2 && !number.is_nan() { Value::immediate(bits) } else { box_float(number) }
    }
}

#[cold]
fn box_float(number: f64) -> Value {
    let value = gc::allocate(header(builtin::FLOAT, Kind::Float) | u64::from(FROZEN) << 32, 16);
    // SAFETY: the cell has a second word.
    unsafe { *value.word(1) = number };
    value
}

/// A Ruby Integer of any size.
#[derive(Clone, Copy)]
pub enum Integer {
    Small(i64),
    Big(Gc<BigInt>),
}

impl Integer {
    pub fn to_big(self) -> BigInt {
        match self {
            Integer::Small(small) => small.into(),
            Integer::Big(big) => (*big).clone(),
        }
    }
}

impl Handle for Integer {
    #[inline(always)]
    fn from_value(value: Value) -> Option<Integer> {
        value.as_fixnum().map(Integer::Small).or_else(|| value.as_bignum().map(Integer::Big))
    }
}

impl From<Integer> for Value {
    #[inline(always)]
    fn from(integer: Integer) -> Value {
        match integer {
            Integer::Small(small) => small.into(),
            Integer::Big(big) => big.into(),
        }
    }
}

impl Handle for f64 {
    #[inline(always)]
    fn from_value(value: Value) -> Option<f64> {
        value.as_float()
    }
}
