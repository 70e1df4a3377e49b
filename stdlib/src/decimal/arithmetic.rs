//! Exact arithmetic on decimals, and rounding. A mode is the value of one of the `ROUND_` constants.

use super::{Decimal, count, length, make, new_special, special, ten_to};
use dashu_int::ops::{Abs, BitTest, DivRem};
use truby_corelib::integer::check_size;
use truby_runtime::convert::Exact;
use truby_runtime::{Array, BigInt, Cx, Gc, Integer, Result, Value, primitive};

const UP: i64 = 1;
const HALF_UP: i64 = 3;
const HALF_DOWN: i64 = 4;
const CEILING: i64 = 5;
const FLOOR: i64 = 6;
const HALF_EVEN: i64 = 7;

/// A power of ten up to this fits a word.
const NEAR: u64 = 18;

/// The digits of both at the lower of their shifts, and that shift.
#[inline(always)]
fn aligned(a: &Decimal, b: &Decimal) -> Result<(BigInt, BigInt, i128)> {
    let shift = i128::from(a.shift.min(b.shift));
    let scaled = |decimal: &Decimal| match (decimal.digits, decimal.shift.abs_diff(a.shift.min(b.shift))) {
        (Integer::Small(small), gap @ ..=NEAR) => Ok((i128::from(small) * i128::from(10i64.pow(gap as u32))).into()),
        (digits, 0) => Ok(digits.to_big()),
        (digits, gap) => ten_to(gap.into()).map(|unit| unit * digits.to_big()),
    };
    Ok((scaled(a)?, scaled(b)?, shift))
}

#[primitive("BigDecimal#__sum")]
fn sum(cx: Cx, this: Gc<Decimal>, other: Gc<Decimal>) -> Result {
    match (this.special, other.special) {
        (None, None) => aligned(&this, &other).and_then(|(a, b, shift)| make(cx, a + b, shift)),
        (Some(0.0), None) => Ok(other.into()),
        (None, Some(0.0)) => Ok(this.into()),
        _ => special(cx, this.stand_in() + other.stand_in()),
    }
}

#[primitive("BigDecimal#__product")]
fn product(cx: Cx, this: Gc<Decimal>, other: Gc<Decimal>) -> Result {
    if this.special.or(other.special).is_some() {
        return special(cx, this.stand_in() * other.stand_in());
    }
    let (a, b) = (this.digits.to_big(), other.digits.to_big());
    check_size((a.bit_len() + b.bit_len()) as u128)?;
    make(cx, a * b, i128::from(this.shift) + i128::from(other.shift))
}

/// Drops that many digits, at least one, from the end of a number other than zero. With `is_inexact`, the true number
/// is a little further from zero.
fn round(cx: Cx, digits: BigInt, shift: i128, dropped: i128, mode: i64, is_inexact: bool) -> Result {
    let is_negative = digits < BigInt::ZERO;
    // Any unit that exceeds twice the digits rounds the same way.
    let unit = ten_to(dropped.min(digits.bit_len() as i128 + 1))?;
    let (kept, rest) = digits.abs().div_rem(&unit);
    let is_exact = rest.is_zero() && !is_inexact;
    let half = (rest << 1).cmp(&unit).then(is_inexact.cmp(&false));
    let is_away = match mode {
        UP => !is_exact,
        HALF_UP => half.is_ge(),
        HALF_DOWN => half.is_gt(),
        HALF_EVEN => half.is_gt() || half.is_eq() && kept.bit(0),
        CEILING => !is_exact && !is_negative,
        FLOOR => !is_exact && is_negative,
        _ => false,
    };
    match kept + u8::from(is_away) {
        size if !is_negative => make(cx, size, shift + dropped),
        size if size.is_zero() => Ok(new_special(-0.0)),
        size => make(cx, -size, shift + dropped),
    }
}

fn without_last(cx: Cx, this: Gc<Decimal>, dropped: i128, mode: i64) -> Result {
    if this.special.is_some() || dropped <= 0 {
        return Ok(this.into());
    }
    round(cx, this.digits.to_big(), this.shift.into(), dropped, mode, false)
}

#[primitive("BigDecimal#__round")]
fn round_to_places(cx: Cx, this: Gc<Decimal>, places: Exact<Integer>, mode: i64) -> Result {
    without_last(cx, this, -count(places) - i128::from(this.shift), mode)
}

#[primitive("BigDecimal#__round_to_digits")]
fn round_to_digits(cx: Cx, this: Gc<Decimal>, digits: Exact<Integer>, mode: i64) -> Result {
    without_last(cx, this, this.length() - count(digits), mode)
}

/// The quotient to some significant digits.
#[primitive("BigDecimal#__long_quotient")]
fn quotient(cx: Cx, this: Gc<Decimal>, other: Gc<Decimal>, digits: Exact<Integer>, mode: i64) -> Result {
    if this.special.or(other.special).is_some() {
        return special(cx, this.stand_in() / other.stand_in());
    }
    let digits = count(digits);
    let extra = (digits + 1 + other.length() - this.length()).max(0);
    let (whole, rest) = (ten_to(extra)? * this.digits.to_big()).div_rem(other.digits.to_big());
    let (shift, dropped) = (i128::from(this.shift) - i128::from(other.shift) - extra, length(&whole) - digits);
    round(cx, whole, shift, dropped, mode, !rest.is_zero())
}

/// The quotient rounded down to an Integer, and the remainder, or `nil` if either number is special.
#[primitive("BigDecimal#__plain_divmod")]
fn divmod(cx: Cx, this: Gc<Decimal>, other: Gc<Decimal>) -> Result<Option<Array>> {
    if this.special.or(other.special).is_some() {
        return Ok(None);
    }
    let (a, b, shift) = aligned(&this, &other)?;
    let (mut whole, mut rest) = a.div_rem(&b);
    if !rest.is_zero() && this.is_negative() != other.is_negative() {
        (whole, rest) = (whole - 1, rest + b);
    }
    let rest = make(cx, rest, shift)?;
    Ok(Some(Array::from_slice(&[whole.into(), rest])))
}

/// As `<=>`.
#[primitive("BigDecimal#__order")]
fn order(this: Gc<Decimal>, other: Gc<Decimal>) -> Result<Option<Value>> {
    let order = if this.special.or(other.special).is_some() || this.is_negative() != other.is_negative() {
        this.stand_in().partial_cmp(&other.stand_in())
    } else if this.shift.abs_diff(other.shift) <= NEAR || this.exponent() == other.exponent() {
        aligned(&this, &other).map(|(a, b, _)| Some(a.cmp(&b)))?
    } else {
        let order = this.exponent().cmp(&other.exponent());
        Some(if this.is_negative() { order.reverse() } else { order })
    };
    Ok(order.map(|order| Value::fixnum(order as i64)))
}
