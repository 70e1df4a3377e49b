//! An Integer as digits.

use crate::numeric::big;
use dashu_int::ops::UnsignedAbs;
use truby_runtime::convert::Exact;
use truby_runtime::error::argument_error;
use truby_runtime::{Array, Cx, Encoding, Integer, Result, Str, primitive};

/// Appends the digits of the magnitude, in lower case. The radix is from 2 to 36.
pub fn write_magnitude(out: &mut Vec<u8>, number: Integer, radix: u8) {
    match number {
        Integer::Small(small) if radix == 10 => out.extend(itoa::Buffer::new().format(small.unsigned_abs()).as_bytes()),
        Integer::Small(small) => {
            let (start, radix, mut rest) = (out.len(), u64::from(radix), small.unsigned_abs());
            while out.len() == start || rest > 0 {
                out.push(b"0123456789abcdefghijklmnopqrstuvwxyz"[(rest % radix) as usize]);
                rest /= radix;
            }
            out[start..].reverse();
        }
        Integer::Big(big) => out.extend((&*big).unsigned_abs().in_radix(radix).to_string().as_bytes()),
    }
}

/// What `to_s` gives.
#[inline]
pub fn decimal(number: Integer) -> Str {
    match number {
        Integer::Small(small) => Str::new(itoa::Buffer::new().format(small).as_bytes(), Encoding::US_ASCII),
        Integer::Big(big) => Str::new(big.to_string().as_bytes(), Encoding::US_ASCII),
    }
}

#[primitive("Integer#to_s", "Integer#inspect")]
fn to_s(cx: Cx, this: Integer, radix: Option<truby_runtime::Value>) -> Result<Str> {
    let Some(radix) = radix else { return Ok(decimal(this)) };
    let radix = match crate::numeric::to_c_int(cx, radix)? {
        radix @ 2..=36 => radix as u8,
        radix => return Err(argument_error(format!("invalid radix {radix}"))),
    };
    let mut text = if crate::numeric::is_negative(this) { vec![b'-'] } else { Vec::new() };
    write_magnitude(&mut text, this, radix);
    Ok(Str::new(&text, Encoding::US_ASCII))
}

/// The digits of the magnitude, lowest first. The radix is a small Integer from 2 on, and the number is not zero.
#[primitive("Integer#__digits")]
fn digits(this: Integer, radix: Exact<Integer>) -> Result<Array> {
    match (this, radix.0) {
        (Integer::Small(small), Integer::Small(radix @ 2..)) => {
            let quotients =
                std::iter::successors(Some(small.abs()), |rest| Some(rest / radix).filter(|&rest| rest > 0));
            Ok(quotients.map(|rest| rest % radix).collect())
        }
        // Writing it out splits the number in halves, where dividing it digit by digit takes quadratic time.
        (_, Integer::Small(radix @ 2..=36)) => {
            let mut text = Vec::new();
            write_magnitude(&mut text, this, radix as u8);
            Ok(text.iter().rev().map(|&digit| char::from(digit).to_digit(36)).collect())
        }
        (_, Integer::Small(radix @ 2..)) => {
            Ok((&*big(&this)).unsigned_abs().to_digits(radix as u64).into_iter().rev().collect())
        }
        _ => Err(argument_error("invalid radix")),
    }
}
