//! What Integer and Float share: their operands, exact comparison between them, and coercion for everything else.

pub mod coerce;
mod compare;
mod from_text;
pub mod scan;

use std::borrow::Cow;
use truby_runtime::value::Handle;
use truby_runtime::{BigInt, Cx, Integer, Kind, Result, Unwind, Value, builtin, primitive, raise, sym};

/// An Integer or a Float.
#[derive(Clone, Copy)]
pub enum Number {
    Integer(Integer),
    Float(f64),
}

impl Handle for Number {
    #[inline(always)]
    fn from_value(value: Value) -> Option<Number> {
        value.as_float().map(Number::Float).or_else(|| value.cast().map(Number::Integer))
    }
}

impl From<Number> for Value {
    #[inline(always)]
    fn from(number: Number) -> Value {
        match number {
            Number::Integer(integer) => integer.into(),
            Number::Float(float) => float.into(),
        }
    }
}

impl Number {
    #[inline(always)]
    pub fn to_f64(self) -> f64 {
        match self {
            Number::Integer(integer) => to_f64(integer),
            Number::Float(float) => float,
        }
    }
}

/// The nearest float, which is infinite for a large enough Integer.
#[inline(always)]
pub fn to_f64(integer: Integer) -> f64 {
    match integer {
        Integer::Small(small) => small as f64,
        Integer::Big(big) => big.to_f64().value(),
    }
}

/// The Integer as a bignum, without copying one that already is.
#[inline(always)]
pub fn big(integer: &Integer) -> Cow<'_, BigInt> {
    match integer {
        Integer::Small(small) => Cow::Owned((*small).into()),
        Integer::Big(big) => Cow::Borrowed(big),
    }
}

#[inline(always)]
pub fn is_negative(integer: Integer) -> bool {
    match integer {
        Integer::Small(small) => small < 0,
        Integer::Big(big) => big.sign() == dashu_int::Sign::Negative,
    }
}

/// Complex is defined in Ruby, so it is known here by a method that only it has.
pub fn is_complex(value: Value) -> bool {
    value.has_kind(Kind::Object) && value.class_id().find_method(sym!("%below_axis?")).is_some()
}

#[cold]
pub fn zero_division() -> Unwind {
    raise(builtin::ZERO_DIVISION_ERROR, "divided by 0")
}

/// An argument that must fit a C `int`.
#[primitive("Primitive.to_c_int")]
pub fn to_c_int(cx: Cx, value: Value) -> Result<i32> {
    if let Some(float) = value.as_float().filter(|float| !float.is_finite()) {
        let text = float.to_string();
        return Err(raise(
            builtin::RANGE_ERROR,
            format!("float {} out of range of integer", text.replace("inf", "Inf")),
        ));
    }
    narrow_to_c_int(cx.convert(value)?)
}

pub fn narrow_to_c_int(long: i64) -> Result<i32> {
    i32::try_from(long).map_err(|_| {
        let size = if long < 0 { "small" } else { "big" };
        raise(builtin::RANGE_ERROR, format!("integer {long} too {size} to convert to 'int'"))
    })
}
