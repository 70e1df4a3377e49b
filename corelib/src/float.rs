//! Float's arithmetic, and its conversion to Integer.

pub mod print;
mod round;

use crate::numeric::{Number, coerce, zero_division};
use truby_runtime::{Array, BigInt, Cx, Result, Symbol, Value, builtin, primitive, raise, sym};

/// `(m, e)` such that the finite `number` is `m * 2**e`, where `m` has 53 bits unless it is zero.
pub fn decompose(number: f64) -> (i64, i64) {
    let (fraction, exponent) = libm::frexp(number);
    ((fraction * (1u64 << 53) as f64) as i64, i64::from(exponent) - 53)
}

/// `number * 2**exponent`.
pub fn scale(number: f64, exponent: i64) -> f64 {
    libm::ldexp(number, exponent.clamp(-10_000, 10_000) as i32)
}

/// `whole` is finite and has no fraction.
pub fn whole_to_big(whole: f64) -> BigInt {
    match decompose(whole) {
        (mantissa, exponent @ 0..) => BigInt::from(mantissa) << exponent as usize,
        _ => (whole as i64).into(),
    }
}

pub fn check_finite(number: f64) -> Result<f64> {
    if number.is_finite() { Ok(number) } else { Err(raise(builtin::FLOAT_DOMAIN_ERROR, print::to_s(number).to_text())) }
}

#[inline]
#[primitive("Float#to_i", "Float#to_int")]
pub fn truncate(this: f64) -> Result {
    if this.abs() < (1u64 << 62) as f64 {
        return Ok((this as i64).into());
    }
    Ok(whole_to_big(check_finite(this)?).into())
}

#[primitive("Float#__decompose")]
fn parts(this: f64) -> Result<Array> {
    let (mantissa, exponent) = decompose(check_finite(this)?);
    Ok(Array::from_slice(&[mantissa.into(), exponent.into()]))
}

#[inline(always)]
fn operate<T: Into<Value>>(
    cx: Cx,
    this: f64,
    other: Value,
    operator: fn() -> Symbol,
    operation: impl FnOnce(f64) -> Result<T>,
) -> Result {
    match other.cast::<Number>() {
        Some(other) => operation(other.to_f64()).map(Into::into),
        None => coerce::operation(cx, this.into(), operator(), other),
    }
}

#[primitive("Float#+")]
fn add(cx: Cx, this: f64, other: Value) -> Result {
    operate(cx, this, other, || sym!("+"), |other| Ok(this + other))
}

#[primitive("Float#-")]
fn subtract(cx: Cx, this: f64, other: Value) -> Result {
    operate(cx, this, other, || sym!("-"), |other| Ok(this - other))
}

#[primitive("Float#*")]
fn multiply(cx: Cx, this: f64, other: Value) -> Result {
    operate(cx, this, other, || sym!("*"), |other| Ok(this * other))
}

#[primitive("Float#/")]
fn divide(cx: Cx, this: f64, other: Value) -> Result {
    operate(cx, this, other, || sym!("/"), |other| Ok(this / other))
}

#[primitive("Float#quo", "Float#fdiv")]
fn quo(cx: Cx, this: f64, other: Value) -> Result {
    divide(cx, this, other)
}

/// The remainder that has the sign of the divisor.
pub fn modulus(dividend: f64, divisor: f64) -> Result<f64> {
    if divisor == 0.0 {
        return Err(zero_division());
    }
    let rest = dividend % divisor;
    Ok(if divisor * rest < 0.0 { rest + divisor } else { rest })
}

pub fn quotient_and_modulus(dividend: f64, divisor: f64) -> Result {
    let (modulus, rest) = (modulus(dividend, divisor)?, dividend % divisor);
    let is_unbounded = dividend.is_infinite() && divisor.is_finite();
    let toward_zero = if is_unbounded { dividend } else { ((dividend - rest) / divisor).round() };
    let quotient = if divisor * rest < 0.0 { toward_zero - 1.0 } else { toward_zero };
    Ok(Array::from_slice(&[truncate(quotient)?, modulus.into()]).into())
}

#[primitive("Float#%", "Float#modulo")]
fn modulo(cx: Cx, this: f64, other: Value) -> Result {
    operate(cx, this, other, || sym!("%"), |other| modulus(this, other))
}

#[primitive("Float#divmod")]
fn divmod(cx: Cx, this: f64, other: Value) -> Result {
    operate(cx, this, other, || sym!("divmod"), |other| quotient_and_modulus(this, other))
}

/// A negative base to a fractional power is a Complex.
pub fn power(cx: Cx, base: f64, exponent: f64) -> Result {
    if base < 0.0 && exponent != exponent.round() {
        let values = [(-base).powf(exponent).into(), exponent.into()];
        return cx.call_helper(sym!("complex_of_half_turns"), &values);
    }
    Ok(base.powf(exponent).into())
}

#[primitive("Float#**")]
fn raise_to(cx: Cx, this: f64, other: Value) -> Result {
    if other == Value::fixnum(2) {
        return Ok((this * this).into());
    }
    operate(cx, this, other, || sym!("**"), |other| power(cx, this, other))
}

#[primitive("Float#-@")]
fn negate(this: f64) -> f64 {
    -this
}

#[primitive("Float#abs", "Float#magnitude")]
fn abs(this: f64) -> f64 {
    this.abs()
}

#[primitive("Float#next_float")]
fn next_float(this: f64) -> f64 {
    this.next_up()
}

#[primitive("Float#prev_float")]
fn prev_float(this: f64) -> f64 {
    this.next_down()
}

/// True for -0.0 too.
#[primitive("Float#__sign_bit?")]
fn has_sign_bit(this: f64) -> bool {
    this.is_sign_negative() && !this.is_nan()
}

#[primitive("Float#hash")]
fn hash(this: Value) -> Option<Value> {
    truby_runtime::value::key::simple_code(this).map(truby_runtime::value::key::hash_of_code)
}
