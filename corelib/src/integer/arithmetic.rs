//! Integer's arithmetic. Division rounds toward negative infinity.

use super::{MOST_BITS_OF_A_POWER, check_size};
use crate::float;
use crate::numeric::{Number, big, coerce, is_complex, is_negative, to_f64, zero_division};
use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::{Abs, BitTest, DivRem, Gcd, SquareRoot, UnsignedAbs};
use truby_runtime::Integer::Small;
use truby_runtime::convert::Exact;
use truby_runtime::error::{argument_error, type_error};
use truby_runtime::{Array, BigInt, Cx, Integer, Result, Value, builtin, primitive, raise, sym};

#[primitive("Integer#+")]
fn add(cx: Cx, this: Integer, other: Value) -> Result {
    match (this, other.cast()) {
        (Small(a), Some(Number::Integer(Small(b)))) => Ok((a + b).into()),
        (a, Some(Number::Integer(b))) => Ok((&*big(&a) + &*big(&b)).into()),
        (a, Some(Number::Float(b))) => Ok((to_f64(a) + b).into()),
        (a, None) => coerce::operation(cx, a.into(), sym!("+"), other),
    }
}

#[primitive("Integer#-")]
fn subtract(cx: Cx, this: Integer, other: Value) -> Result {
    match (this, other.cast()) {
        (Small(a), Some(Number::Integer(Small(b)))) => Ok((a - b).into()),
        (a, Some(Number::Integer(b))) => Ok((&*big(&a) - &*big(&b)).into()),
        (a, Some(Number::Float(b))) => Ok((to_f64(a) - b).into()),
        (a, None) => coerce::operation(cx, a.into(), sym!("-"), other),
    }
}

#[primitive("Integer#*")]
fn multiply(cx: Cx, this: Integer, other: Value) -> Result {
    match (this, other.cast()) {
        (Small(a), Some(Number::Integer(Small(b)))) => Ok((i128::from(a) * i128::from(b)).into()),
        (a, Some(Number::Integer(b))) => {
            let (a, b) = (big(&a), big(&b));
            check_size((a.bit_len() + b.bit_len()) as u128)?;
            Ok((&*a * &*b).into())
        }
        (a, Some(Number::Float(b))) => Ok((to_f64(a) * b).into()),
        (Small(_), None) if is_complex(other) => cx.call(other, sym!("%scaled"), &[this.into()]),
        (a, None) => coerce::operation(cx, a.into(), sym!("*"), other),
    }
}

#[inline]
fn quotient_and_modulus(a: Integer, b: Integer) -> Result<[Value; 2]> {
    match (a, b) {
        (_, Small(0)) => Err(zero_division()),
        (Small(a), Small(b)) if a % b != 0 && (a < 0) != (b < 0) => Ok([a / b - 1, a % b + b].map(Value::from)),
        (Small(a), Small(b)) => Ok([a / b, a % b].map(Value::from)),
        _ => {
            let (quotient, rest) = (&*big(&a)).div_rem(&*big(&b));
            let is_short = !rest.is_zero() && is_negative(a) != is_negative(b);
            Ok(if is_short { [quotient - 1, rest + &*big(&b)] } else { [quotient, rest] }.map(Value::from))
        }
    }
}

fn quotient(a: Integer, b: Integer) -> Result {
    match (a, b) {
        (Integer::Big(dividend), Small(1..) | Integer::Big(_)) if is_negative(a) == is_negative(b) => {
            Ok((&*dividend / &*big(&b)).into())
        }
        _ => quotient_and_modulus(a, b).map(|[quotient, _]| quotient),
    }
}

fn modulus(a: Integer, b: Integer) -> Result {
    match (a, b) {
        (Integer::Big(dividend), Small(1..) | Integer::Big(_)) if is_negative(a) == is_negative(b) => {
            Ok((&*dividend % &*big(&b)).into())
        }
        _ => quotient_and_modulus(a, b).map(|[_, modulus]| modulus),
    }
}

#[primitive("Integer#/")]
fn divide(cx: Cx, this: Integer, other: Value) -> Result {
    match other.cast() {
        Some(Number::Integer(divisor)) => quotient(this, divisor),
        Some(Number::Float(divisor)) => Ok((to_f64(this) / divisor).into()),
        None => coerce::operation(cx, this.into(), sym!("/"), other),
    }
}

#[primitive("Integer#div")]
fn div(cx: Cx, this: Integer, other: Value) -> Result {
    match other.cast() {
        Some(Number::Integer(divisor)) => quotient(this, divisor),
        Some(Number::Float(0.0)) => Err(zero_division()),
        Some(Number::Float(divisor)) => float::truncate((to_f64(this) / divisor).floor()),
        None => coerce::operation(cx, this.into(), sym!("div"), other),
    }
}

#[primitive("Integer#%", "Integer#modulo")]
fn modulo(cx: Cx, this: Integer, other: Value) -> Result {
    match other.cast() {
        Some(Number::Integer(divisor)) => modulus(this, divisor),
        Some(Number::Float(divisor)) => float::modulus(to_f64(this), divisor).map(Value::from),
        None => coerce::operation(cx, this.into(), sym!("%"), other),
    }
}

#[primitive("Integer#divmod")]
fn divmod(cx: Cx, this: Integer, other: Value) -> Result {
    match other.cast() {
        Some(Number::Integer(divisor)) => Ok(Array::from_slice(&quotient_and_modulus(this, divisor)?).into()),
        Some(Number::Float(divisor)) => float::quotient_and_modulus(to_f64(this), divisor),
        None => coerce::operation(cx, this.into(), sym!("divmod"), other),
    }
}

/// `a / b` as a float, however large the two are.
fn ratio(a: Integer, b: Integer) -> f64 {
    let is_exact = |integer| matches!(integer, Small(small) if small.abs() <= 1 << 53);
    if is_exact(a) && is_exact(b) || matches!((a, b), (Small(0), _) | (_, Small(0))) {
        return to_f64(a) / to_f64(b);
    }
    let (dividend, divisor) = ((&*big(&a)).unsigned_abs(), (&*big(&b)).unsigned_abs());
    let sign = if is_negative(a) == is_negative(b) { 1.0 } else { -1.0 };
    let common = (&dividend).gcd(&divisor);
    let (dividend, divisor) = (dividend / &common, divisor / common);
    // As on CRuby, a divisor that a float holds divides the rounded dividend.
    if divisor.bit_len() <= f64::MANTISSA_DIGITS as usize && dividend.bit_len() < f64::MAX_EXP as usize {
        return sign * dividend.to_f64().value() / divisor.to_f64().value();
    }
    // With this many bits, and the lowest saying whether any were lost, the quotient is rounded only once.
    let shift = 66 + divisor.bit_len() as i64 - dividend.bit_len() as i64;
    let (quotient, rest) = (dividend << shift.max(0) as usize).div_rem(divisor << (-shift).max(0) as usize);
    let magnitude = (quotient | u8::from(!rest.is_zero())).to_f64().value();
    sign * float::scale(magnitude, -shift)
}

#[primitive("Integer#fdiv")]
fn fdiv(cx: Cx, this: Integer, other: Value) -> Result {
    match other.cast() {
        Some(Number::Integer(divisor)) => Ok(ratio(this, divisor).into()),
        Some(Number::Float(divisor)) if to_f64(this).is_infinite() && divisor.is_finite() && divisor != 0.0 => {
            let (mantissa, exponent) = float::decompose(divisor);
            let dividend = Value::from(&*big(&this) << (-exponent).max(0) as usize);
            fdiv(cx, cx.convert(dividend)?, (BigInt::from(mantissa) << exponent.max(0) as usize).into())
        }
        Some(Number::Float(divisor)) => Ok((to_f64(this) / divisor).into()),
        None => coerce::operation(cx, this.into(), sym!("fdiv"), other),
    }
}

#[primitive("Integer#-@")]
pub fn negate(this: Integer) -> Value {
    match this {
        Small(small) => (-small).into(),
        Integer::Big(big) => (-&*big).into(),
    }
}

#[primitive("Integer#abs", "Integer#magnitude")]
fn abs(this: Integer) -> Value {
    if is_negative(this) { negate(this) } else { this.into() }
}

#[primitive("Integer#to_f")]
fn to_f(this: Integer) -> f64 {
    to_f64(this)
}

/// `exponent` is not negative.
pub fn natural_power(base: Integer, exponent: Integer) -> Result {
    let too_large = || argument_error("exponent is too large");
    match (base, exponent) {
        (_, Small(0)) => Ok(Value::fixnum(1)),
        (Small(0 | 1), _) => Ok(base.into()),
        (Small(-1), _) => Ok(Value::fixnum(if big(&exponent).bit(0) { -1 } else { 1 })),
        (_, Integer::Big(_)) => Err(too_large()),
        (Small(base), Small(exponent @ ..128)) if let Some(power) = i128::from(base).checked_pow(exponent as u32) => {
            Ok(power.into())
        }
        (_, Small(exponent)) => {
            let base = big(&base);
            let bits = base.bit_len() as u128 * exponent as u128;
            if bits > MOST_BITS_OF_A_POWER {
                return Err(too_large());
            }
            check_size(bits)?;
            Ok(base.pow(exponent as usize).into())
        }
    }
}

#[primitive("Integer#**")]
fn power(cx: Cx, this: Integer, other: Value) -> Result {
    match other.cast() {
        Some(Number::Integer(exponent)) if !is_negative(exponent) => natural_power(this, exponent),
        Some(Number::Integer(exponent)) => cx.call(this, sym!("%reciprocal_power"), &[negate(exponent)]),
        Some(Number::Float(exponent)) => float::power(cx, to_f64(this), exponent),
        None => coerce::operation(cx, this.into(), sym!("**"), other),
    }
}

/// `base ** exponent % divisor` by squaring, for a divisor above 1 and an exponent that is not negative.
fn small_residue(base: i64, mut exponent: i64, divisor: i64) -> i64 {
    let (mut square, mut residue, divisor) = (base.rem_euclid(divisor) as u64, 1, divisor as u64);
    let reciprocal = u64::MAX / divisor;
    let times = |a: u64, b: u64| match a.checked_mul(b) {
        // Barrett's reduction, whose estimate of the quotient is at most one too small.
        Some(product) => {
            let rest = product - ((u128::from(product) * u128::from(reciprocal)) >> 64) as u64 * divisor;
            rest.min(rest.wrapping_sub(divisor))
        }
        None => (u128::from(a) * u128::from(b) % u128::from(divisor)) as u64,
    };
    while exponent > 0 {
        if exponent & 1 == 1 {
            residue = times(residue, square);
        }
        square = times(square, square);
        exponent >>= 1;
    }
    residue as i64
}

#[primitive("Integer#pow")]
fn pow(cx: Cx, this: Integer, exponent: Value, divisor: Option<Value>) -> Result {
    let Some(divisor) = divisor else { return power(cx, this, exponent) };
    let refusal = |reason| type_error(format!("Integer#pow() 2nd argument not allowed unless {reason}"));
    let exponent: Integer = exponent.cast().ok_or_else(|| refusal("a 1st argument is integer"))?;
    if is_negative(exponent) {
        let message = "Integer#pow() 1st argument cannot be negative when 2nd argument specified";
        return Err(raise(builtin::RANGE_ERROR, message));
    }
    let divisor: Integer = divisor.cast().ok_or_else(|| refusal("all arguments are integers"))?;
    let residue: Value = match (this, exponent, divisor) {
        (_, _, Small(0)) => return Err(zero_division()),
        (_, _, Small(1 | -1)) => Value::fixnum(0),
        (Small(base), Small(exponent), Small(divisor)) => Value::fixnum(small_residue(base, exponent, divisor.abs())),
        _ => {
            let ring = ConstDivisor::new((&*big(&divisor)).unsigned_abs());
            BigInt::from(ring.reduce(this.to_big()).pow(&(&*big(&exponent)).unsigned_abs()).residue()).into()
        }
    };
    modulus(cx.convert(residue)?, divisor)
}

#[primitive("Integer#gcd")]
fn gcd(this: Integer, other: Value) -> Result {
    Ok(match (this, other.cast().ok_or_else(|| type_error("not an integer"))?) {
        (Small(0), only) | (only, Small(0)) => (&*big(&only)).abs().into(),
        (Small(a), Small(b)) => a.unsigned_abs().gcd(b.unsigned_abs()).into(),
        (a, b) => BigInt::from((&*big(&a)).gcd(&*big(&b))).into(),
    })
}

/// The square root of the magnitude, rounded down.
#[primitive("Primitive.integer_sqrt")]
fn sqrt(number: Exact<Integer>) -> Value {
    match number.0 {
        Small(small) => small.unsigned_abs().isqrt().into(),
        Integer::Big(big) => BigInt::from((&*big).unsigned_abs().sqrt()).into(),
    }
}
