//! `%f`, `%e`, `%g` and `%a`.
//!
//! Up to 14 digits, CRuby takes a number that is within rounding error of a half to be that half, and rounds it to
//! even: `"%.2f" % 2.675` is 2.68, although the Float is a little less than 2.675. More digits are exact.

use super::field::{Field, insert, pad};
use crate::float::decompose;
use crate::integer::digits::write_magnitude;
use crate::numeric::is_negative;
use std::io::Write;
use truby_runtime::{Integer, Result};

const DEFAULT_PRECISION: usize = 6;
/// Every Float's digits end before this many, counted from its first digit or from the point.
const MOST_DIGITS: usize = 1100;

fn power_of_ten(exponent: i32) -> f64 {
    10f64.powi(exponent)
}

/// `(m, e)` such that the positive `number` is about `m * 10**e`, with `m` from 1 up to 10.
fn normalize(number: f64) -> (f64, i32) {
    let scaled = |exponent: i32| match exponent {
        0.. => number / power_of_ten(exponent),
        _ => number * power_of_ten(-exponent % 16) * power_of_ten(-exponent / 16 * 16),
    };
    let exponent = number.log10().floor() as i32;
    let exponent = exponent - i32::from(scaled(exponent) < 1.0);
    (scaled(exponent), exponent)
}

/// The first `count` digits of a normalized number, rounded, if they are few enough to work out in floats.
fn few_digits(mantissa: f64, count: i64) -> Option<u64> {
    if !(1..=14).contains(&count) || !(1.0..10.0).contains(&mantissa) {
        return None;
    }
    let (mut digits, mut rest) = (mantissa as u64, mantissa - (mantissa as u64) as f64);
    for _ in 1..count {
        let digit = (rest * 10.0) as u64;
        (digits, rest) = (digits * 10 + digit, rest * 10.0 - digit as f64);
    }
    let error = (2.0 * mantissa + 7.0) * f64::EPSILON * power_of_ten(count as i32 - 1);
    Some(digits + u64::from(rest > 0.5 + error || rest >= 0.5 - error && digits % 2 == 1))
}

/// Makes a decimal of the digits from `start` on, with `precision` of them after the point.
fn place_point(out: &mut Vec<u8>, start: usize, precision: usize) -> Result<()> {
    insert(out, start, b'0', (precision + 1).saturating_sub(out.len() - start))?;
    if precision > 0 {
        out.insert(out.len() - precision, b'.');
    }
    Ok(())
}

fn fixed(out: &mut Vec<u8>, number: f64, precision: usize) -> Result<()> {
    let (start, (mantissa, exponent)) = (out.len(), if number == 0.0 { (0.0, 0) } else { normalize(number) });
    if let Some(digits) = few_digits(mantissa, i64::from(exponent) + 1 + precision as i64) {
        out.extend_from_slice(itoa::Buffer::new().format(digits).as_bytes());
        return place_point(out, start, precision);
    }
    write!(out, "{number:.*}", precision.min(MOST_DIGITS)).expect("a Vec takes any bytes");
    pad(out, b'0', precision.saturating_sub(MOST_DIGITS))
}

/// Writes the first `count` digits, and gives the decimal exponent of the first.
fn significant(out: &mut Vec<u8>, number: f64, count: usize) -> Result<i32> {
    let (mantissa, exponent) = if number == 0.0 { (0.0, 0) } else { normalize(number) };
    if let Some(digits) = few_digits(mantissa, count as i64).map(|digits| digits.to_string()) {
        out.extend_from_slice(&digits.as_bytes()[..count]);
        return Ok(exponent + i32::from(digits.len() > count));
    }
    let text = format!("{number:.*e}", count.min(MOST_DIGITS) - 1);
    let (digits, exponent) = text.split_once('e').unwrap_or_default();
    out.extend(digits.bytes().filter(u8::is_ascii_digit));
    pad(out, b'0', count.saturating_sub(MOST_DIGITS))?;
    Ok(exponent.parse().unwrap_or_default())
}

/// Writes the digits after `0x`, and gives the binary exponent.
fn hexadecimal(out: &mut Vec<u8>, number: f64, precision: Option<usize>) -> Result<i64> {
    const FRACTION_DIGITS: usize = 13;
    let (start, (mantissa, exponent)) = (out.len(), decompose(number));
    let needed = FRACTION_DIGITS.saturating_sub(mantissa.trailing_zeros() as usize / 4);
    let precision = precision.unwrap_or(needed);
    let kept = precision.min(FRACTION_DIGITS);
    let rounded = (mantissa as f64 / (1u64 << (4 * (FRACTION_DIGITS - kept))) as f64).round_ties_even() as i64;
    let carry = rounded >> (4 * kept + 1);
    write_magnitude(out, Integer::Small(rounded >> carry), 16);
    pad(out, b'0', precision - kept)?;
    place_point(out, start, precision)?;
    Ok(if mantissa == 0 { 0 } else { exponent + 52 + carry })
}

/// Writes the digits and the point, and gives the text of the exponent.
fn digits(out: &mut Vec<u8>, field: Field, conversion: u8, number: f64) -> Result<String> {
    let (start, precision) = (out.len(), field.precision.unwrap_or(DEFAULT_PRECISION));
    let scientific = |exponent: i32| format!("e{exponent:+03}");
    match conversion {
        b'f' => fixed(out, number, precision).map(|()| String::new()),
        b'a' => hexadecimal(out, number, field.precision).map(|exponent| format!("p{exponent:+}")),
        b'e' => {
            let exponent = significant(out, number, precision + 1)?;
            place_point(out, start, precision).map(|()| scientific(exponent))
        }
        _ => {
            let count = precision.max(1);
            let exponent = significant(out, number, count)?;
            let is_plain = (-4..count as i64).contains(&exponent.into());
            let decimals = (count as i64 - 1 - if is_plain { exponent.into() } else { 0 }) as usize;
            let zeros = out[start..].iter().rev().take(decimals).take_while(|&&digit| digit == b'0').count();
            let dropped = if field.flags.alternate { 0 } else { zeros };
            out.truncate(out.len() - dropped);
            place_point(out, start, decimals - dropped)?;
            Ok(if is_plain { String::new() } else { scientific(exponent) })
        }
    }
}

pub fn write(out: &mut Vec<u8>, field: Field, conversion: u8, number: f64) -> Result<()> {
    let (start, letter) = (out.len(), conversion.to_ascii_lowercase());
    field.write_sign(out, number.is_sign_negative() && !number.is_nan());
    if !number.is_finite() {
        out.extend_from_slice(if number.is_nan() { b"NaN" } else { b"Inf" });
        return field.justify(out, start, None);
    }
    if letter == b'a' {
        out.extend_from_slice(b"0x");
    }
    let body = out.len();
    let exponent = digits(out, field, letter, number.abs())?;
    if field.flags.alternate && !out[body..].contains(&b'.') {
        out.push(b'.');
    }
    out.extend_from_slice(exponent.as_bytes());
    if letter != conversion {
        out[start..].make_ascii_uppercase();
    }
    field.justify(out, start, Some((body, b'0')))
}

fn exact(out: &mut Vec<u8>, field: Field, is_negative: bool, digits: Integer, zeros: usize) -> Result<()> {
    let start = out.len();
    field.write_sign(out, is_negative);
    let body = out.len();
    write_magnitude(out, digits, 10);
    pad(out, b'0', zeros)?;
    place_point(out, body, field.precision.unwrap_or(DEFAULT_PRECISION))?;
    field.justify(out, start, Some((body, b'0')))
}

/// `%f` of an Integer, which is exact.
pub fn whole(out: &mut Vec<u8>, field: Field, number: Integer) -> Result<()> {
    exact(out, field, is_negative(number), number, field.precision.unwrap_or(DEFAULT_PRECISION))
}

/// `%f` of a number whose digits, up to the precision, are known.
pub fn scaled(out: &mut Vec<u8>, field: Field, is_negative: bool, digits: Integer) -> Result<()> {
    exact(out, field, is_negative, digits, 0)
}
