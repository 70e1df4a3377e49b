//! Comparison of Integers and Floats. It is exact: an Integer is never rounded to meet a Float.

use super::{Number, big, coerce};
use crate::float::whole_to_big;
use std::cmp::Ordering;
use truby_runtime::{Cx, Integer, Result, Symbol, Value, primitive, sym};

fn integer_with_float(integer: Integer, float: f64) -> Option<Ordering> {
    match integer {
        Integer::Small(small) if small.abs() < 1 << 53 => (small as f64).partial_cmp(&float),
        _ if !float.is_finite() => 0f64.partial_cmp(&float),
        _ => Some((*big(&integer)).cmp(&whole_to_big(float.trunc()))),
    }
}

impl Number {
    /// `None` if either is NaN.
    #[inline]
    pub fn compare(self, other: Number) -> Option<Ordering> {
        match (self, other) {
            (Number::Integer(Integer::Small(a)), Number::Integer(Integer::Small(b))) => Some(a.cmp(&b)),
            (Number::Float(a), Number::Float(b)) => a.partial_cmp(&b),
            (Number::Integer(a), Number::Integer(b)) => Some(big(&a).cmp(&big(&b))),
            (Number::Integer(a), Number::Float(b)) => integer_with_float(a, b),
            (Number::Float(a), Number::Integer(b)) => integer_with_float(b, a).map(Ordering::reverse),
        }
    }
}

#[inline(always)]
fn relation(cx: Cx, this: Number, other: Value, holds: fn(Ordering) -> bool, operator: fn() -> Symbol) -> Result {
    match other.cast() {
        Some(other) => Ok(this.compare(other).is_some_and(holds).into()),
        None => coerce::relation(cx, this.into(), operator(), other),
    }
}

#[primitive("Integer#<", "Float#<")]
fn less(cx: Cx, this: Number, other: Value) -> Result {
    relation(cx, this, other, Ordering::is_lt, || sym!("<"))
}

#[primitive("Integer#<=", "Float#<=")]
fn at_most(cx: Cx, this: Number, other: Value) -> Result {
    relation(cx, this, other, Ordering::is_le, || sym!("<="))
}

#[primitive("Integer#>", "Float#>")]
fn greater(cx: Cx, this: Number, other: Value) -> Result {
    relation(cx, this, other, Ordering::is_gt, || sym!(">"))
}

#[primitive("Integer#>=", "Float#>=")]
fn at_least(cx: Cx, this: Number, other: Value) -> Result {
    relation(cx, this, other, Ordering::is_ge, || sym!(">="))
}

#[primitive("Integer#==", "Integer#===", "Float#==", "Float#===")]
fn equal(cx: Cx, this: Number, other: Value) -> Result<bool> {
    match other.cast() {
        Some(other) => Ok(this.compare(other) == Some(Ordering::Equal)),
        None => Ok(cx.call(other, sym!("=="), &[this.into()])?.is_truthy()),
    }
}

#[primitive("Integer#<=>", "Float#<=>")]
fn order(cx: Cx, this: Number, other: Value) -> Result {
    if let Some(other) = other.cast() {
        return Ok(this.compare(other).map(|order| order as i64).into());
    }
    if let Number::Float(infinity) = this
        && infinity.is_infinite()
        && let Some(answer) = cx.call_if_responds(other, sym!("infinite?"), &[])?
    {
        let sign = infinity.signum() as i64;
        let toward = if sign < 0 { sym!("<") } else { sym!(">") };
        let is_same = answer.is_truthy() && cx.call(answer, toward, &[Value::fixnum(0)])?.is_truthy();
        return Ok(Value::fixnum(if is_same { 0 } else { sign }));
    }
    coerce::comparison(cx, this.into(), sym!("<=>"), other)
}
