//! Decimals from and to text.

use super::{Decimal, FAR, make, new_special};
use truby_runtime::convert::Exact;
use truby_runtime::{BigInt, Cx, Encoding, Gc, Integer, Result, Str, Value, primitive};

fn skip_space(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|&&byte| byte.is_ascii_whitespace() || byte == 0x0b).count()..]
}

/// Takes a sign off the text.
fn sign(text: &mut &[u8]) -> i8 {
    let sign = if text.first() == Some(&b'-') { -1 } else { 1 };
    *text = text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(text);
    sign
}

/// Moves digits from the text to `digits`, and counts them. One underscore may stand between two.
fn take_digits(text: &mut &[u8], digits: &mut String) -> usize {
    let before = digits.len();
    loop {
        match **text {
            [digit @ b'0'..=b'9', ..] => digits.push(char::from(digit)),
            [b'_', b'0'..=b'9', ..] if digits.len() > before => {}
            _ => return digits.len() - before,
        }
        *text = &text[1..];
    }
}

fn take_exponent(text: &mut &[u8]) -> Option<i128> {
    let mut rest = text.split_first().filter(|(letter, _)| b"eEdD".contains(letter))?.1;
    let (sign, mut digits) = (sign(&mut rest), String::new());
    (take_digits(&mut rest, &mut digits) > 0).then(|| {
        *text = rest;
        i128::from(sign) * digits.parse().unwrap_or(FAR).min(FAR)
    })
}

/// The number that the text begins with, or `nil`. With `is_whole`, only space may follow it.
#[primitive("BigDecimal.__scan_number")]
fn scan(cx: Cx, text: Exact<Str>, is_whole: bool) -> Result<Option<Value>> {
    let (mut text, mut digits, mut places) = (skip_space(text.0.bytes()), String::with_capacity(32), 0);
    let sign = sign(&mut text);
    take_digits(&mut text, &mut digits);
    let ends_in_underscore = text.strip_prefix(b"_").is_some_and(|rest| skip_space(rest).is_empty());
    if let Some(rest) = text.strip_prefix(b".") {
        text = rest;
        places = take_digits(&mut text, &mut digits);
    }
    let exponent = take_exponent(&mut text).unwrap_or(0);
    if digits.is_empty() || is_whole && !ends_in_underscore && !skip_space(text).is_empty() {
        return Ok(None);
    }
    let significant = digits.trim_end_matches('0');
    let shift = exponent - places as i128 + (digits.len() - significant.len()) as i128;
    let Ok(number) = significant.parse::<BigInt>() else { return Ok(Some(new_special(f64::from(sign) * 0.0))) };
    make(cx, number * sign, shift).map(Some)
}

/// The text of the magnitude of a number that is not special: like `0.12e3`, or with `is_plain` like `120.0`.
#[primitive("BigDecimal#__digits_text")]
fn text(this: Gc<Decimal>, prefix: Exact<Str>, is_plain: bool) -> Result<Str> {
    let shift = this.shift;
    let (mut buffer, long) = (itoa::Buffer::new(), std::cell::OnceCell::new());
    let digits = match this.digits {
        Integer::Small(small) => buffer.format(small),
        Integer::Big(big) => long.get_or_init(|| big.to_string()),
    };
    let digits = digits.trim_start_matches('-').as_bytes();
    let exponent = shift.saturating_add(digits.len() as i64);
    let out = Str::try_with_capacity(digits.len() + 12, Encoding::US_ASCII)?;
    let append = |parts: &[&[u8]]| parts.iter().try_for_each(|part| out.append(part));
    let zeros = |count: i64| {
        let start = out.len();
        out.resize(start.saturating_add(count.unsigned_abs() as usize))?;
        out.modify(|bytes| bytes[start..].fill(b'0'))
    };
    append(&[prefix.0.bytes()])?;
    if !is_plain {
        append(&[b"0.", digits, b"e", itoa::Buffer::new().format(exponent).as_bytes()])?;
    } else if shift >= 0 {
        append(&[digits]).and_then(|()| zeros(shift)).and_then(|()| append(&[b".0"]))?;
    } else if exponent <= 0 {
        append(&[b"0."]).and_then(|()| zeros(exponent)).and_then(|()| append(&[digits]))?;
    } else {
        append(&[&digits[..exponent as usize], b".", &digits[exponent as usize..]])?;
    }
    Ok(out)
}
