//! Reads the parts of a date by a format, for `Date._strptime`. Nothing here checks that the parts fit together.

use truby_corelib::regexp::{Direction, Regexp};
use truby_corelib::time::{DAYS, MONTHS};
use truby_runtime::convert::Exact;
use truby_runtime::{BigInt, Cx, Gc, Hash, Integer, Result, Str, Symbol, Value, primitive, sym};

/// The conversions whose text begins with a digit.
const NUMERIC: &[u8] = b"CDdeFGgHIjkLlMmNQRrSsTUuVvWwXxYy";

fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0x0b
}

fn begins_with_number(format: &[u8]) -> bool {
    match format {
        [b'%', b'E' | b'O', letter, ..] | [b'%', letter, ..] => NUMERIC.contains(letter),
        _ => format.first().is_some_and(u8::is_ascii_digit),
    }
}

/// The length of what stands between a `%` and its conversion, and changes nothing.
fn modifier_length(directive: &[u8]) -> usize {
    let colons = directive.iter().take(3).take_while(|&&byte| byte == b':').count();
    match directive {
        [b'E', letter, ..] if b"cCxXyY".contains(letter) => 1,
        [b'O', letter, ..] if b"deHImMSuUVwWy".contains(letter) => 1,
        _ if directive.get(colons) == Some(&b'z') => colons,
        _ => 0,
    }
}

struct Reader {
    cx: Cx,
    /// A copy that no other code can change.
    text: Str,
    position: usize,
    zone: Gc<Regexp>,
    parts: Hash,
    century: Option<BigInt>,
    /// 0 or 12.
    half_day: Option<i64>,
}

impl Reader {
    fn rest(&self) -> &[u8] {
        &self.text.bytes()[self.position..]
    }

    fn skip(&mut self, word: &[u8]) -> bool {
        let is_there = self.rest().starts_with(word);
        self.position += if is_there { word.len() } else { 0 };
        is_there
    }

    fn skip_any_case(&mut self, word: &str) -> bool {
        let is_there = self.rest().get(..word.len()).is_some_and(|text| text.eq_ignore_ascii_case(word.as_bytes()));
        self.position += if is_there { word.len() } else { 0 };
        is_there
    }

    fn set(&self, key: Symbol, value: Option<impl Into<Value>>) -> bool {
        value.map(|value| self.parts.insert_simple(key, value)).is_some()
    }

    fn digits(&mut self, width: usize) -> &[u8] {
        let start = self.position;
        self.position += self.rest().iter().take(width).take_while(|byte| byte.is_ascii_digit()).count();
        &self.text.bytes()[start..self.position]
    }

    fn bounded(&mut self, key: Symbol, width: usize, least: i64, most: i64) -> bool {
        let digits = self.digits(width);
        let number = digits.iter().fold(0, |number, digit| number * 10 + i64::from(digit - b'0'));
        let is_valid = !digits.is_empty() && (least..=most).contains(&number);
        self.set(key, is_valid.then_some(number))
    }

    /// Two digits, or a space and one.
    fn padded(&mut self, key: Symbol, least: i64, most: i64) -> bool {
        let width = if self.skip(b" ") { 1 } else { 2 };
        self.bounded(key, width, least, most)
    }

    /// A number of any size, and how many digits it has.
    fn signed(&mut self, width: usize, allows_plus: bool) -> Option<(BigInt, usize)> {
        let is_negative = !(allows_plus && self.skip(b"+")) && self.skip(b"-");
        let digits = str::from_utf8(self.digits(width)).ok()?;
        let number: BigInt = digits.parse().ok()?;
        Some((if is_negative { -number } else { number }, digits.len()))
    }

    fn whole(&mut self, key: Symbol, width: usize, allows_plus: bool) -> bool {
        let number = self.signed(width, allows_plus);
        self.set(key, number.map(|number| number.0))
    }

    fn fraction(&self, key: Symbol, number: Option<(BigInt, usize)>) -> Result<bool> {
        let Some((number, places)) = number else { return Ok(false) };
        let unit = BigInt::from(10).pow(places).into();
        Ok(self.set(key, Some(self.cx.call(number, sym!("quo"), &[unit])?)))
    }

    fn short_year(&mut self, key: Symbol) -> bool {
        let is_read = self.bounded(key, 2, 0, 99);
        if self.century.is_none() {
            let year = self.parts.get_simple(key).and_then(Value::as_fixnum);
            self.century = year.map(|year| if year >= 69 { 19 } else { 20 }.into());
        }
        is_read
    }

    /// Applies the century to the years, and the half of the day to the hour.
    fn combine(&self) {
        let part = |key| self.parts.get_simple(key)?.cast::<Integer>().map(Integer::to_big);
        for key in [sym!("year"), sym!("cwyear")] {
            self.set(key, self.century.as_ref().and_then(|century| Some(century * 100i32 + part(key)?)));
        }
        self.set(sym!("hour"), self.half_day.and_then(|half| Some(part(sym!("hour"))? % 12i64 + half)));
    }

    fn name(&mut self, key: Symbol, names: &[&str], first: usize) -> bool {
        let index = names.iter().position(|name| self.skip_any_case(name) || self.skip_any_case(&name[..3]));
        self.set(key, index.map(|index| index + first))
    }

    fn zone(&mut self) -> Result<bool> {
        let start = self.position;
        let found = self.zone.find_in_tail(self.cx, self.text, start, 0, Direction::Here)?;
        self.position += found.as_ref().map_or(0, |groups| groups.whole().end);
        Ok(self.set(sym!("zone"), found.map(|_| self.text.byte_slice(start..self.position))))
    }

    fn follow(&mut self, mut format: &[u8]) -> Result<bool> {
        while let [first, rest @ ..] = format {
            format = rest;
            let is_read = if is_space(*first) {
                self.position += self.rest().iter().take_while(|&&byte| is_space(byte)).count();
                true
            } else if let (b'%', [letter, after @ ..]) = (first, &rest[modifier_length(rest)..]) {
                format = after;
                self.convert(*letter, begins_with_number(after))?
            } else {
                self.skip(&[*first])
            };
            if !is_read {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A number that another follows at once (`is_crowded`) has only its usual width.
    fn convert(&mut self, letter: u8, is_crowded: bool) -> Result<bool> {
        let width = |usual| if is_crowded { usual } else { usize::MAX };
        Ok(match letter {
            b'A' | b'a' => self.name(sym!("wday"), &DAYS, 0),
            b'B' | b'b' | b'h' => self.name(sym!("mon"), &MONTHS, 1),
            b'C' => {
                self.century = self.signed(width(2), true).map(|number| number.0);
                self.century.is_some()
            }
            b'd' | b'e' => self.padded(sym!("mday"), 1, 31),
            b'G' => self.whole(sym!("cwyear"), width(4), true),
            b'g' => self.short_year(sym!("cwyear")),
            b'H' | b'k' => self.padded(sym!("hour"), 0, 24),
            b'I' | b'l' => self.padded(sym!("hour"), 1, 12),
            b'j' => self.bounded(sym!("yday"), 3, 1, 366),
            b'L' | b'N' => {
                let number = self.signed(width(if letter == b'L' { 3 } else { 9 }), true);
                self.fraction(sym!("sec_fraction"), number)?
            }
            b'M' => self.bounded(sym!("min"), 2, 0, 59),
            b'm' => self.bounded(sym!("mon"), 2, 1, 12),
            b'P' | b'p' => {
                let index = ["am", "pm", "a.m.", "p.m."].iter().position(|half| self.skip_any_case(half));
                self.half_day = index.map(|index| index as i64 % 2 * 12);
                index.is_some()
            }
            b'Q' => {
                let number = self.signed(usize::MAX, false);
                self.fraction(sym!("seconds"), number.map(|number| (number.0, 3)))?
            }
            b'S' => self.bounded(sym!("sec"), 2, 0, 60),
            b's' => self.whole(sym!("seconds"), usize::MAX, false),
            b'U' => self.bounded(sym!("wnum0"), 2, 0, 53),
            b'u' => self.bounded(sym!("cwday"), 1, 1, 7),
            b'V' => self.bounded(sym!("cweek"), 2, 1, 53),
            b'W' => self.bounded(sym!("wnum1"), 2, 0, 53),
            b'w' => self.bounded(sym!("wday"), 1, 0, 6),
            b'Y' => self.whole(sym!("year"), width(4), true),
            b'y' => self.short_year(sym!("year")),
            b'Z' | b'z' => self.zone()?,
            b'c' => self.follow(b"%a %b %e %H:%M:%S %Y")?,
            b'D' | b'x' => self.follow(b"%m/%d/%y")?,
            b'F' => self.follow(b"%Y-%m-%d")?,
            b'n' | b't' => self.follow(b" ")?,
            b'R' => self.follow(b"%H:%M")?,
            b'r' => self.follow(b"%I:%M:%S %p")?,
            b'T' | b'X' => self.follow(b"%H:%M:%S")?,
            b'v' => self.follow(b"%e-%b-%Y")?,
            b'+' => self.follow(b"%a %b %e %H:%M:%S %Z %Y")?,
            b'%' => self.skip(b"%"),
            _ => self.skip(&[b'%', letter]),
        })
    }
}

/// The parts, or `nil` if the text does not follow the format. `zone` matches the name or offset of a time zone.
#[primitive("Primitive.strptime")]
fn strptime(cx: Cx, text: Exact<Str>, format: Exact<Str>, zone: Gc<Regexp>) -> Result<Option<Hash>> {
    let mut reader = Reader {
        cx,
        text: text.0.duplicate(),
        position: 0,
        zone,
        parts: Hash::with_capacity(8),
        century: None,
        half_day: None,
    };
    if !reader.follow(&Vec::from(format.0.bytes()))? {
        return Ok(None);
    }
    reader.combine();
    let leftover = reader.position..reader.text.len();
    reader.set(sym!("leftover"), (!leftover.is_empty()).then(|| reader.text.byte_slice(leftover)));
    Ok(Some(reader.parts))
}
