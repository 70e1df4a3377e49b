//! Reads the Strings that `Time.new` takes, such as `"2020-12-25 00:56:17.5 +09:00"`, and offsets from UTC.

use crate::encoding::Text;
use crate::numeric::scan::Scanner;
use crate::string::inspect::quoted;
use truby_runtime::convert::Exact;
use truby_runtime::error::argument_error;
use truby_runtime::{Array, Result, Str, Unwind, Value, primitive, sym};

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn two_digit_number(digits: &[u8]) -> Option<i64> {
    let [tens @ b'0'..=b'9', units @ b'0'..=b'9'] = *digits else { return None };
    Some(i64::from((tens - b'0') * 10 + (units - b'0')))
}

struct Reader<'a> {
    text: &'a [u8],
    position: usize,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text[self.position..]
    }

    fn skip(&mut self, byte: u8) -> bool {
        let is_next = self.rest().first() == Some(&byte);
        self.position += usize::from(is_next);
        is_next
    }

    fn take_while(&mut self, test: impl Fn(&u8) -> bool) -> &'a [u8] {
        let rest = self.rest();
        let count = rest.iter().take_while(|byte| test(byte)).count();
        self.position += count;
        &rest[..count]
    }

    /// An error that shows `length` bytes from `start`.
    fn reject(&self, problem: &str, start: usize, length: usize) -> Unwind {
        let shown = &self.text[start..self.text.len().min(start + length)];
        argument_error(format!("{problem}{}", String::from_utf8_lossy(shown)))
    }

    fn two_digits(&mut self, name: &str, place: &str) -> Result<i64> {
        let before = self.position - 1;
        two_digit_number(self.take_while(u8::is_ascii_digit))
            .ok_or_else(|| self.reject(&format!("two digits {name} is expected{place}: "), before, 11))
    }

    fn date_field(&mut self, name: &str) -> Result<Option<i64>> {
        self.skip(b'-').then(|| self.two_digits(name, " after '-'")).transpose()
    }

    /// Moves on to the time of day, if one follows.
    fn finds_clock(&mut self) -> bool {
        let start = self.position;
        let is_parted = self.skip(b'T') || !self.take_while(is_space).is_empty();
        let is_found = is_parted && self.rest().first().is_some_and(u8::is_ascii_digit);
        if !is_found {
            self.position = start;
        }
        is_found
    }

    /// The hour, minute and second, and the digits after the point.
    fn clock(&mut self) -> Result<([i64; 3], &'a [u8])> {
        let start = self.position;
        let reject = |reader: &Reader, problem: &str| reader.reject(problem, start, reader.position + 1 - start);
        let mut fields = [self.two_digits("hour", "")?, 0, 0];
        for (field, (previous, name)) in fields[1..].iter_mut().zip([("hour", "min"), ("min", "sec")]) {
            if self.rest().starts_with(b".") {
                return Err(reject(self, &format!("fraction {previous} is not supported: ")));
            } else if !self.skip(b':') {
                return Err(reject(self, &format!("missing {name} part: ")));
            }
            *field = self.two_digits(name, " after ':'")?;
        }
        match self.skip(b'.').then(|| self.take_while(u8::is_ascii_digit)) {
            Some([]) => Err(reject(self, "subsecond expected after dot: ")),
            digits => Ok((fields, digits.unwrap_or_default())),
        }
    }
}

/// The year, month, day, hour, minute and second, then the digits after the point, then the zone.
#[primitive("Primitive.time_fields")]
fn fields(text: Exact<Str>) -> Result<Array> {
    let (encoding, text) = (text.0.encoding(), text.0.bytes());
    if !encoding.is_ascii_compatible() {
        return Err(argument_error("time string should have ASCII compatible encoding"));
    }
    let mut reader = Reader { text, position: usize::from(matches!(text, [b'+' | b'-', ..])) };
    match reader.take_while(u8::is_ascii_digit).len() {
        count if count == 0 || text.last().is_some_and(is_space) => {
            return Err(argument_error(format!("can't parse: {}", quoted(text, encoding).to_text())));
        }
        ..4 => return Err(reader.reject("year must be 4 or more digits: ", 0, reader.position)),
        _ => {}
    }
    let year = Scanner::new(&text[..reader.position]).integer(10, false);
    let (month, day) = (reader.date_field("mon")?, reader.date_field("mday")?);
    let clock = (day.is_some() && reader.finds_clock()).then(|| reader.clock()).transpose()?;
    reader.take_while(is_space);
    let zone = Some(reader.take_while(|byte| !is_space(byte))).filter(|zone| !zone.is_empty());
    if !reader.rest().is_empty() {
        return Err(reader.reject("can't parse at:", reader.position, text.len()));
    } else if month.is_some() && clock.is_none() && zone.is_none() {
        return Err(argument_error("no time information"));
    }
    let ([hour, minute, second], digits) = clock.unwrap_or_default();
    let (digits, zone) = (Str::new(digits, encoding).into(), zone.map(|zone| Str::new(zone, encoding)).into());
    Ok(Array::from_slice(&[
        year.into(),
        month.into(),
        day.into(),
        hour.into(),
        minute.into(),
        second.into(),
        digits,
        zone,
    ]))
}

/// Seconds, which may be out of range, or `:utc`, or `nil`.
#[primitive("Primitive.parse_utc_offset")]
fn utc_offset(text: Exact<Str>) -> Option<Value> {
    const MILITARY_ZONES: &[u8] = b"YXWVUTSRQPONZABCDEFGHIKLM";
    let text = text.0.as_str()?.as_bytes();
    if text == b"Z" || text.eq_ignore_ascii_case(b"UTC") {
        return Some(sym!("utc").into());
    }
    let (sign, hours, rest) = match text {
        [letter] => return Some(((MILITARY_ZONES.iter().position(|zone| zone == letter)? as i64 - 12) * 3600).into()),
        [sign @ (b'+' | b'-'), tens, units, rest @ ..] => (*sign, two_digit_number(&[*tens, *units])?, rest),
        _ => return None,
    };
    let parts = match *rest {
        [] => [*b"00"; 2],
        [a, b] | [b':', a, b] => [[a, b], *b"00"],
        [a, b, c, d] | [b':', a, b, b':', c, d] => [[a, b], [c, d]],
        _ => return None,
    };
    let add = |total: i64, part: &[u8; 2]| Some(total * 60 + two_digit_number(part).filter(|&part| part < 60)?);
    Some(match (sign, parts.iter().try_fold(hours, add)?) {
        (b'+', seconds) => seconds.into(),
        (_, 0) => sym!("utc").into(),
        (_, seconds) => (-seconds).into(),
    })
}
