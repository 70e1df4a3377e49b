//! The decimal digits of a `BigDecimal`, whose value is an Integer times a power of ten. Its arithmetic is in Ruby.

use truby_runtime::convert::Exact;
use truby_runtime::{Array, BigInt, Encoding, Integer, Result, Str, primitive};

/// Beyond this an exponent overflows or underflows, whatever the digits.
const FAR: i128 = 1 << 80;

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

/// The digits, the power of ten and the sign of the number that the text begins with, or `nil`.
/// With `is_whole`, only space may follow it.
#[primitive("Primitive.decimal_scan")]
fn scan(text: Exact<Str>, is_whole: bool) -> Option<Array> {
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
        return None;
    }
    let significant = digits.trim_end_matches('0');
    let shift = exponent - places as i128 + (digits.len() - significant.len()) as i128;
    let number = significant.parse::<BigInt>().unwrap_or_default() * sign;
    Some(Array::from_slice(&[number.into(), shift.into(), i64::from(sign).into()]))
}

/// How many digits a number other than zero has.
#[primitive("Primitive.decimal_length")]
fn length(number: Exact<Integer>) -> usize {
    1 + match number.0 {
        Integer::Small(small) => small.unsigned_abs().checked_ilog10().unwrap_or(0) as usize,
        Integer::Big(big) => match i128::try_from(&*big) {
            Ok(wide) => wide.unsigned_abs().ilog10() as usize,
            Err(_) => big.ilog(&10u8.into()),
        },
    }
}

/// A number without the zeros that it ends in, and how many they were.
#[primitive("Primitive.decimal_trim")]
fn trim(number: Exact<Integer>) -> Array {
    let (sign, mut size) = number.0.to_big().into_parts();
    let zeros = size.remove(&10u8.into()).unwrap_or(0);
    Array::from_slice(&[BigInt::from_parts(sign, size).into(), zeros.into()])
}

/// The text of the number's magnitude: like `0.12e3`, or with `is_plain` like `120.0`.
#[primitive("Primitive.decimal_text")]
fn text(prefix: Exact<Str>, number: Exact<Integer>, shift: i64, is_plain: bool) -> Result<Str> {
    let (mut buffer, long) = (itoa::Buffer::new(), std::cell::OnceCell::new());
    let digits = match number.0 {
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
