//! Reading numbers from text. Each reader takes the longest number that the text starts with, after any spaces.

use crate::float;
use dashu_int::UBig;
use dashu_int::ops::BitTest;
use smallvec::SmallVec;
use truby_runtime::{BigInt, Value};

/// Digits, without their underscores.
type Digits = SmallVec<[u8; 32]>;

/// What is left of the text. A method that finds nothing may leave it anywhere, so try those through `attempt`.
#[derive(Clone, Copy)]
pub struct Scanner<'a>(&'a [u8]);

/// An unsigned number as written: `digits * 10**(exponent - fraction_length)`.
pub struct Decimal {
    digits: Digits,
    fraction_length: usize,
    exponent: Option<i64>,
}

impl Decimal {
    pub fn is_integer(&self) -> bool {
        self.fraction_length == 0 && self.exponent.is_none()
    }

    pub fn significand(&self) -> BigInt {
        to_big(&self.digits, 10).into()
    }

    pub fn scale(&self) -> i64 {
        self.exponent.unwrap_or(0) - self.fraction_length as i64
    }

    pub fn to_f64(&self) -> f64 {
        let mut text = self.digits.clone();
        text.push(b'e');
        text.extend_from_slice(itoa::Buffer::new().format(self.scale()).as_bytes());
        str::from_utf8(&text).ok().and_then(|text| text.parse().ok()).expect("digits and an exponent are a float")
    }
}

fn to_big(digits: &[u8], radix: u32) -> UBig {
    let number = str::from_utf8(digits).ok().and_then(|digits| UBig::from_str_radix(digits, radix).ok());
    number.expect("these are digits of the radix")
}

fn to_i64(digits: &[u8], radix: u32) -> Option<i64> {
    let append =
        |number: i64, &digit| number.checked_mul(radix.into())?.checked_add(char::from(digit).to_digit(radix)?.into());
    digits.iter().try_fold(0, append)
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8]) -> Scanner<'a> {
        let spaces = text.iter().take_while(|byte| matches!(byte, b' ' | b'\t'..=b'\r')).count();
        Scanner(&text[spaces..])
    }

    /// Whether only spaces are left.
    pub fn is_finished(self) -> bool {
        Scanner::new(self.0).0.is_empty()
    }

    /// Moves on only if `read` finds something.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Scanner<'a>) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    #[inline]
    pub fn one_of(&mut self, bytes: &[u8]) -> Option<u8> {
        let (&first, rest) = self.0.split_first().filter(|(first, _)| bytes.iter().any(|byte| byte == *first))?;
        self.0 = rest;
        Some(first)
    }

    /// Takes a sign if there is one, and tells whether it was a minus.
    pub fn minus(&mut self) -> bool {
        self.one_of(b"+-") == Some(b'-')
    }

    /// One or more digits, perhaps with single underscores between them.
    #[inline]
    fn digits(&mut self, radix: u32) -> Option<Digits> {
        let (mut digits, is_digit) = (Digits::new(), |byte: u8| char::from(byte).is_digit(radix));
        loop {
            let (digit, rest) = match self.0 {
                [digit, rest @ ..] if is_digit(*digit) => (digit, rest),
                [b'_', digit, rest @ ..] if is_digit(*digit) && !digits.is_empty() => (digit, rest),
                _ => return (!digits.is_empty()).then_some(digits),
            };
            digits.push(*digit);
            self.0 = rest;
        }
    }

    pub fn natural(&mut self) -> Option<BigInt> {
        self.digits(10).map(|digits| to_big(&digits, 10).into())
    }

    /// A prefix such as `0x` may repeat the radix or, if `may_differ`, give another.
    pub fn integer(&mut self, radix: u32, may_differ: bool) -> Option<Value> {
        let is_negative = self.minus();
        let named = match self.0 {
            [b'0', b'x' | b'X', ..] => Some(16),
            [b'0', b'd' | b'D', ..] => Some(10),
            [b'0', b'o' | b'O', ..] => Some(8),
            [b'0', b'b' | b'B', ..] => Some(2),
            _ => None,
        };
        let radix = match named.filter(|&named| may_differ || named == radix) {
            Some(named) => {
                self.0 = &self.0[2..];
                named
            }
            None if may_differ && self.0.starts_with(b"0") => 8,
            None => radix,
        };
        let (digits, sign) = (self.digits(radix)?, if is_negative { -1 } else { 1 });
        Some(match to_i64(&digits, radix) {
            Some(small) => (small * sign).into(),
            None => (BigInt::from(to_big(&digits, radix)) * sign).into(),
        })
    }

    fn exponent(&mut self, letters: &[u8]) -> Option<i64> {
        /// Far beyond any exponent that gives a number which memory can hold.
        const LARGEST: i64 = 1 << 50;
        self.one_of(letters)?;
        let sign = if self.minus() { -1 } else { 1 };
        Some(sign * to_i64(&self.digits(10)?, 10).map_or(LARGEST, |exponent| exponent.min(LARGEST)))
    }

    /// The digits on both sides of a point, and how many come after it.
    fn digits_with_point(&mut self, radix: u32, may_end_in_point: bool) -> Option<(Digits, usize)> {
        let mut digits = self.digits(radix).unwrap_or_default();
        let fraction = self.attempt(|ahead| {
            ahead.one_of(b".")?;
            ahead.digits(radix).or_else(|| may_end_in_point.then(Digits::new))
        });
        let fraction = fraction.unwrap_or_default();
        digits.extend_from_slice(&fraction);
        (!digits.is_empty()).then_some((digits, fraction.len()))
    }

    pub fn decimal(&mut self, may_end_in_point: bool) -> Option<Decimal> {
        let (digits, fraction_length) = self.digits_with_point(10, may_end_in_point)?;
        Some(Decimal { digits, fraction_length, exponent: self.attempt(|ahead| ahead.exponent(b"eE")) })
    }

    fn hexadecimal(&mut self) -> Option<f64> {
        self.one_of(b"0").and_then(|_| self.one_of(b"xX"))?;
        let (digits, fraction_length) = self.digits_with_point(16, true)?;
        let exponent = self.attempt(|ahead| ahead.exponent(b"pP")).unwrap_or(0) - 4 * fraction_length as i64;
        let significand = to_big(&digits, 16);
        let excess = significand.bit_len().saturating_sub(1000);
        Some(float::scale((significand >> excess).to_f64().value(), exponent + excess as i64))
    }

    /// A decimal as nearly all are written, which Rust can read where it stands.
    fn ordinary_float(&mut self) -> Option<f64> {
        let skip_digits = |ahead: &mut Scanner| {
            let count = ahead.0.iter().take_while(|byte| byte.is_ascii_digit()).count();
            ahead.0 = &ahead.0[count..];
            (count > 0).then_some(())
        };
        let text = self.0;
        skip_digits(self)?;
        if self.one_of(b".").is_some() {
            skip_digits(self)?;
        }
        if self.one_of(b"eE").is_some() {
            self.minus();
            skip_digits(self)?;
        }
        let number = &text[..text.len() - self.0.len()];
        (self.one_of(b"_xX").is_none() && number.len() < 64).then(|| str::from_utf8(number).ok()?.parse().ok())?
    }

    pub fn float(&mut self, may_be_hexadecimal: bool) -> Option<f64> {
        let sign = if self.minus() { -1.0 } else { 1.0 };
        if let Some(ordinary) = self.attempt(Scanner::ordinary_float) {
            return Some(sign * ordinary);
        }
        let hexadecimal = if may_be_hexadecimal { self.attempt(Scanner::hexadecimal) } else { None };
        Some(sign * hexadecimal.or_else(|| Some(self.decimal(true)?.to_f64()))?)
    }
}
