//! Strings as numbers. `to_i` and its like ignore what follows the number, and `Integer()` and its like refuse it.

use super::scan::{Decimal, Scanner};
use super::to_c_int;
use crate::encoding::Text;
use truby_runtime::convert::Exact;
use truby_runtime::error::argument_error;
use truby_runtime::{Array, BigInt, Cx, Result, Str, Value, primitive, sym};

fn scanner(text: Str) -> Result<Scanner<'static>> {
    text.check_ascii_compatible().map(|()| Scanner::new(text.bytes()))
}

/// The radix, and whether a prefix may give another, which a base that is not positive allows.
fn radix(base: i32) -> Result<(u32, bool)> {
    match base.unsigned_abs() {
        0 | 1 if base <= 0 => Ok((10, true)),
        radix @ 2..=36 => Ok((radix, base < 0)),
        radix => Err(argument_error(format!("invalid radix {radix}"))),
    }
}

#[inline]
fn leading_integer(text: Str, (radix, may_differ): (u32, bool)) -> Result {
    Ok(scanner(text)?.integer(radix, may_differ).unwrap_or(Value::fixnum(0)))
}

#[primitive("String#to_i")]
fn to_i(cx: Cx, this: Str, base: Option<Value>) -> Result {
    match base.map_or(Ok(10), |base| to_c_int(cx, base))? {
        base @ ..0 => Err(argument_error(format!("invalid radix {base}"))),
        base => leading_integer(this, radix(base)?),
    }
}

#[primitive("String#hex")]
fn hex(this: Str) -> Result {
    leading_integer(this, (16, false))
}

#[primitive("String#oct")]
fn oct(this: Str) -> Result {
    leading_integer(this, (8, true))
}

#[primitive("String#to_f")]
fn to_f(this: Str) -> Result<f64> {
    Ok(scanner(this)?.float(false).unwrap_or(0.0))
}

/// `nil` unless all the text is an Integer.
#[primitive("Primitive.parse_integer")]
fn parse_integer(cx: Cx, text: Exact<Str>, base: Value) -> Result<Option<Value>> {
    let (radix, may_differ) = radix(to_c_int(cx, base)?)?;
    let mut scanner = scanner(text.0)?;
    Ok(scanner.integer(radix, may_differ).filter(|_| scanner.is_finished()))
}

/// `nil` unless all the text is a Float.
#[primitive("Primitive.parse_float")]
fn parse_float(text: Exact<Str>) -> Result<Option<f64>> {
    let mut scanner = scanner(text.0)?;
    Ok(scanner.float(true).filter(|_| scanner.is_finished()))
}

/// A real number as it is written in a Rational or a Complex.
struct Real {
    is_negative: bool,
    numerator: Decimal,
    denominator: Option<(BigInt, i64)>,
}

impl Real {
    fn signed(&self) -> Value {
        (self.numerator.significand() * if self.is_negative { -1i64 } else { 1 }).into()
    }

    fn to_rational(&self, cx: Cx) -> Result {
        let (denominator, scale) = self.denominator.clone().unwrap_or((BigInt::ONE, 0));
        let values = [self.signed(), denominator.into(), (self.numerator.scale() - scale).into()];
        cx.call_helper(sym!("scaled_rational"), &values)
    }

    fn to_number(&self, cx: Cx) -> Result {
        match self.denominator {
            Some(_) => self.to_rational(cx),
            None if self.numerator.is_integer() => Ok(self.signed()),
            None => Ok((self.numerator.to_f64() * if self.is_negative { -1.0 } else { 1.0 }).into()),
        }
    }
}

fn rational(scanner: &mut Scanner) -> Option<Real> {
    let (is_negative, numerator) = (scanner.minus(), scanner.decimal(false)?);
    scanner.one_of(b".");
    let denominator = scanner.attempt(|ahead| ahead.one_of(b"/").and_then(|_| ahead.decimal(false)));
    Some(Real { is_negative, numerator, denominator: denominator.map(|number| (number.significand(), number.scale())) })
}

/// If `is_strict`, `nil` unless all the text is a Rational. Otherwise `nil` if it does not start with one.
#[primitive("Primitive.parse_rational")]
fn parse_rational(cx: Cx, text: Exact<Str>, is_strict: bool) -> Result<Option<Value>> {
    let mut scanner = scanner(text.0)?;
    rational(&mut scanner).filter(|_| !is_strict || scanner.is_finished()).map(|real| real.to_rational(cx)).transpose()
}

fn real(scanner: &mut Scanner) -> Option<Real> {
    let (is_negative, numerator) = (scanner.minus(), scanner.decimal(false)?);
    let denominator = scanner.attempt(|ahead| ahead.one_of(b"/").and_then(|_| ahead.natural()));
    Some(Real { is_negative, numerator, denominator: denominator.map(|denominator| (denominator, 0)) })
}

fn imaginary(scanner: &mut Scanner) -> Option<Real> {
    let factor = scanner.attempt(real).or_else(|| real(&mut Scanner::new(if scanner.minus() { b"-1" } else { b"1" })));
    scanner.one_of(b"ijIJ").and(factor)
}

/// The two parts, and whether they are polar.
fn complex(scanner: &mut Scanner) -> Option<([Option<Real>; 2], bool)> {
    if let Some(only) = scanner.attempt(imaginary) {
        return Some(([None, Some(only)], false));
    }
    let first = real(scanner);
    if let Some(angle) = scanner.attempt(|ahead| ahead.one_of(b"@").and_then(|_| real(ahead))) {
        return Some(([Some(first?), Some(angle)], true));
    }
    let has_sign = { *scanner }.one_of(b"+-").is_some();
    Some(([Some(first?), if has_sign { scanner.attempt(imaginary) } else { None }], false))
}

/// `[first part, second part, whether they are polar]`, or `nil` as for a Rational.
#[primitive("Primitive.parse_complex")]
fn parse_complex(cx: Cx, text: Exact<Str>, is_strict: bool) -> Result<Option<Array>> {
    let mut scanner = scanner(text.0)?;
    let Some(([first, second], is_polar)) = complex(&mut scanner).filter(|_| !is_strict || scanner.is_finished())
    else {
        return Ok(None);
    };
    let number = |part: Option<Real>| part.map_or(Ok(Value::fixnum(0)), |part| part.to_number(cx));
    Ok(Some(Array::from_slice(&[number(first)?, number(second)?, is_polar.into()])))
}
