//! `Time#strftime` and `Date#strftime`. A format is parsed once, and kept.

use super::Civil;
use pest::Parser;
use pest::iterators::Pair;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;
use truby_runtime::convert::Exact;
use truby_runtime::error::argument_error;
use truby_runtime::{BigInt, Cx, Integer, Result, Str, Unwind, Value, class, primitive, raise, sym, vm};

#[derive(pest_derive::Parser)]
#[grammar = "time/strftime.pest"]
struct Grammar;

const CACHED_FORMATS: usize = 256;
const WIDEST: usize = 1 << 20;
pub const DAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
#[rustfmt::skip]
pub const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
    "December",
];

#[derive(Clone, Default)]
struct Directive {
    /// `b' '` or `b'0'`, if the flags chose one.
    padding: Option<u8>,
    is_unpadded: bool,
    is_upper: bool,
    changes_case: bool,
    width: Option<usize>,
    colons: usize,
    /// Zero for text.
    conversion: u8,
    /// What is written when there is no such conversion.
    text: Vec<u8>,
    /// The format ends before the conversion, which only a Date allows.
    is_unfinished: bool,
}

type Format = Rc<[Directive]>;

#[derive(Default)]
struct Cache(RefCell<FxHashMap<Box<[u8]>, Format>>);

fn directive(pair: Pair<Rule>) -> Directive {
    let mut directive =
        Directive { text: pair.as_str().chars().map(|byte| byte as u8).collect(), ..Directive::default() };
    directive.is_unfinished = pair.as_rule() == Rule::unfinished;
    for part in pair.into_inner() {
        let text = part.as_str();
        match part.as_rule() {
            Rule::flags => {
                directive.padding =
                    text.bytes().rfind(|flag| b"_0".contains(flag)).map(|flag| if flag == b'_' { b' ' } else { flag });
                [directive.is_unpadded, directive.is_upper, directive.changes_case] =
                    ['-', '^', '#'].map(|flag| text.contains(flag));
            }
            Rule::width if !text.is_empty() => directive.width = Some(text.parse().unwrap_or(usize::MAX)),
            Rule::colons => directive.colons = text.len(),
            Rule::conversion => directive.conversion = text.as_bytes()[0],
            _ => {}
        }
    }
    directive
}

/// The format that a conversion is short for.
fn expansion(conversion: u8) -> Option<&'static str> {
    Some(match conversion {
        b'c' => "%a %b %e %H:%M:%S %Y",
        b'D' | b'x' => "%m/%d/%y",
        b'F' => "%Y-%m-%d",
        b'R' => "%H:%M",
        b'r' => "%I:%M:%S %p",
        b'T' | b'X' => "%H:%M:%S",
        b'v' => "%e-%^b-%Y",
        _ => return None,
    })
}

fn invalid_format(source: &[u8]) -> Unwind {
    argument_error(format!("invalid format: {}", String::from_utf8_lossy(source)))
}

fn parse(source: &[u8]) -> Result<Format> {
    let cache = &vm().state::<Cache>().0;
    if let Some(known) = cache.borrow().get(source) {
        return Ok(known.clone());
    }
    // Each byte stands as one character, so that any encoding passes through.
    let text: String = source.iter().copied().map(char::from).collect();
    let pairs = Grammar::parse(Rule::format, &text).map_err(|_| invalid_format(source))?;
    let mut directives = Vec::new();
    for directive in pairs.filter(|pair| pair.as_rule() != Rule::EOI).map(directive) {
        match expansion(directive.conversion).filter(|_| directive.leaves_text_alone()) {
            Some(parts) => directives.extend_from_slice(&parse(parts.as_bytes())?),
            None => directives.push(directive),
        }
    }
    let format = Format::from(directives);
    if format.iter().any(|directive| directive.width > Some(WIDEST)) {
        let message = format!("Numerical result out of range - {}", String::from_utf8_lossy(source));
        return Err(raise(class!("Errno::ERANGE"), message));
    }
    if cache.borrow().len() >= CACHED_FORMATS {
        cache.borrow_mut().clear();
    }
    cache.borrow_mut().insert(source.into(), format.clone());
    Ok(format)
}

fn pad(out: &mut Vec<u8>, padding: u8, count: usize) {
    out.resize(out.len() + count, padding);
}

impl Directive {
    fn leaves_text_alone(&self) -> bool {
        self.width.is_none() && !self.is_upper
    }

    #[inline]
    fn number(&self, out: &mut Vec<u8>, number: impl Into<i64>, width: usize, padding: u8) {
        match (number.into(), self.width.unwrap_or(width), self.padding.unwrap_or(padding)) {
            (small @ 0..100, 2, b'0') if !self.is_unpadded => {
                out.extend([small / 10, small % 10].map(|d| b'0' + d as u8))
            }
            (number, ..) => self.numeral(out, itoa::Buffer::new().format(number), width, padding),
        }
    }

    fn numeral(&self, out: &mut Vec<u8>, text: &str, width: usize, padding: u8) {
        let padding = self.padding.unwrap_or(padding);
        let (sign, digits) = text.as_bytes().split_at(usize::from(padding == b'0' && text.starts_with('-')));
        sign.iter().for_each(|&byte| out.push(byte));
        pad(out, padding, if self.is_unpadded { 0 } else { self.width.unwrap_or(width).saturating_sub(text.len()) });
        digits.iter().for_each(|&byte| out.push(byte));
    }

    fn year(&self, out: &mut Vec<u8>, year: &BigInt) {
        let width = if *year < BigInt::ZERO { 5 } else { 4 };
        match i64::try_from(year) {
            Ok(small) => self.number(out, small, width, b'0'),
            Err(_) => self.numeral(out, &year.to_string(), width, b'0'),
        }
    }

    fn word(&self, out: &mut Vec<u8>, text: impl AsRef<[u8]>) {
        let text = text.as_ref();
        let width = self.width.filter(|_| !self.is_unpadded && !text.is_empty());
        pad(out, self.padding.unwrap_or(b' '), width.unwrap_or(0).saturating_sub(text.len()));
        out.extend(text.iter().map(|byte| match self.conversion {
            b'p' | b'Z' if self.changes_case => byte.to_ascii_lowercase(),
            _ if self.changes_case || self.is_upper => byte.to_ascii_uppercase(),
            _ => *byte,
        }));
    }

    fn offset(&self, out: &mut Vec<u8>, &Moment { offset, is_utc, is_date, .. }: &Moment) {
        let (hours, minutes, seconds) = (offset.abs() / 3600, offset.abs() / 60 % 60, offset.abs() % 60);
        let parts = match self.colons {
            3 if minutes == 0 && seconds == 0 => &[][..],
            colons if colons <= 1 || colons == 3 && seconds == 0 => &[minutes],
            _ => &[minutes, seconds],
        };
        // RFC 3339 writes an unknown local offset as -00:00.
        let sign = if offset < 0 || is_utc && self.is_unpadded { b'-' } else { b'+' };
        let width = self.width.unwrap_or(0).saturating_sub(parts.len() * if self.colons == 0 { 2 } else { 3 });
        let width = width.max(if is_date && self.is_unpadded && hours < 10 { 2 } else { 3 });
        let (padding, plain) = (self.padding.unwrap_or(b'0'), Directive::default());
        out.extend((padding != b' ').then_some(sign));
        pad(out, padding, width - if hours < 10 { 2 } else { 3 });
        out.extend((padding == b' ').then_some(sign));
        plain.number(out, hours, 1, b'0');
        for &part in parts {
            out.extend((self.colons > 0).then_some(b':'));
            plain.number(out, part, 2, b'0');
        }
    }
}

struct Moment {
    time: Value,
    civil: Civil,
    offset: i64,
    is_utc: bool,
    /// A Date has two more conversions, and is more lenient.
    is_date: bool,
}

impl Moment {
    /// The ISO 8601 week, and its year: that of the week's Thursday.
    fn commercial_week(&self) -> (i64, BigInt) {
        let within = self.civil.within;
        let to_thursday = 3 - (i64::from(within.week_day()) + 6) % 7;
        let thursday = Civil::at(Integer::Small(within.unix_time() + to_thursday * 86_400));
        (i64::from(thursday.within.year_day()) / 7 + 1, &self.civil.year + (thursday.year - within.year()))
    }

    fn write(&self, cx: Cx, out: &mut Vec<u8>, format: &[u8]) -> Result<()> {
        let directives = parse(format)?;
        if !self.is_date && directives.last().is_some_and(|directive| directive.is_unfinished) {
            return Err(invalid_format(format));
        }
        directives.iter().try_for_each(|directive| self.convert(cx, out, directive))
    }

    fn compound(&self, cx: Cx, out: &mut Vec<u8>, directive: &Directive, format: &str) -> Result<()> {
        if directive.leaves_text_alone() {
            return self.write(cx, out, format.as_bytes());
        }
        let mut text = Vec::new();
        self.write(cx, &mut text, format.as_bytes())?;
        let Directive { padding, is_upper, width, .. } = *directive;
        let width = width.filter(|_| !(self.is_date && directive.is_unpadded));
        Directive { padding, is_upper, width, ..Directive::default() }.word(out, text);
        Ok(())
    }

    fn convert(&self, cx: Cx, out: &mut Vec<u8>, directive: &Directive) -> Result<()> {
        let Civil { year, within } = &self.civil;
        let weekday = || u16::from(within.week_day());
        let (day_name, month_name) = (|| DAYS[usize::from(weekday())], || MONTHS[usize::from(within.month()) - 1]);
        let hour = within.hour();
        let in_century = |year: &BigInt| (year % 100i32).rem_euclid(100);
        let ask = |name, values: &[Value]| cx.to_s(cx.call(self.time, name, values)?);
        match directive.conversion {
            0 => directive.text.iter().for_each(|&byte| out.push(byte)),
            b'A' => directive.word(out, day_name()),
            b'a' => directive.word(out, &day_name()[..3]),
            b'B' => directive.word(out, month_name()),
            b'b' | b'h' => directive.word(out, &month_name()[..3]),
            b'C' => directive.numeral(out, &((year - in_century(year)) / 100i32).to_string(), 2, b'0'),
            b'd' => directive.number(out, within.month_day(), 2, b'0'),
            b'e' => directive.number(out, within.month_day(), 2, b' '),
            b'G' => directive.year(out, &self.commercial_week().1),
            b'g' => directive.number(out, in_century(&self.commercial_week().1), 2, b'0'),
            b'H' => directive.number(out, hour, 2, b'0'),
            b'I' => directive.number(out, (hour + 11) % 12 + 1, 2, b'0'),
            b'j' => directive.number(out, within.year_day() + 1, 3, b'0'),
            b'k' => directive.number(out, hour, 2, b' '),
            b'l' => directive.number(out, (hour + 11) % 12 + 1, 2, b' '),
            b'L' | b'N' => {
                let count = directive.width.unwrap_or(if directive.conversion == b'L' { 3 } else { 9 });
                let digits = ask(sym!("%subsecond_digits"), &[count.into()])?;
                pad(out, b'0', count.saturating_sub(digits.len()));
                out.extend(digits.bytes());
            }
            b'M' => directive.number(out, within.minute(), 2, b'0'),
            b'm' => directive.number(out, within.month(), 2, b'0'),
            b'n' => directive.word(out, "\n"),
            b'P' => directive.word(out, if hour < 12 { "am" } else { "pm" }),
            b'p' => directive.word(out, if hour < 12 { "AM" } else { "PM" }),
            b'S' => directive.number(out, within.second(), 2, b'0'),
            b's' => directive.numeral(out, &ask(sym!("%seconds"), &[])?.to_text(), 1, b'0'),
            b't' => directive.word(out, "\t"),
            b'U' => directive.number(out, (within.year_day() + 7 - weekday()) / 7, 2, b'0'),
            b'u' => directive.number(out, (weekday() + 6) % 7 + 1, 1, b'0'),
            b'V' => directive.number(out, self.commercial_week().0, 2, b'0'),
            b'W' => directive.number(out, (within.year_day() + 7 - (weekday() + 6) % 7) / 7, 2, b'0'),
            b'w' => directive.number(out, weekday(), 1, b'0'),
            b'Y' => directive.year(out, year),
            b'y' => directive.number(out, in_century(year), 2, b'0'),
            b'Z' => directive.word(out, ask(sym!("%abbreviation"), &[])?.bytes()),
            b'z' => directive.offset(out, self),
            b'%' => directive.word(out, "%"),
            b'Q' if self.is_date => directive.numeral(out, &ask(sym!("%milliseconds"), &[])?.to_text(), 1, b'0'),
            b'+' if self.is_date => self.compound(cx, out, directive, "%a %b %e %H:%M:%S %Z %Y")?,
            other if let Some(parts) = expansion(other) => self.compound(cx, out, directive, parts)?,
            _ => out.extend(&directive.text),
        }
        Ok(())
    }
}

/// `clock` is what the time's own clock shows, in seconds since 1970. A Date gives its own `year`, and the clock of a
/// Gregorian year that runs alike.
#[primitive("Primitive.strftime")]
fn strftime(
    cx: Cx,
    time: Value,
    format: Str,
    clock: Integer,
    offset: i64,
    is_utc: bool,
    year: Option<Exact<Integer>>,
) -> Result<Str> {
    if !format.encoding().is_ascii_compatible() {
        return Err(argument_error("format should have ASCII compatible encoding"));
    }
    let mut out = Vec::with_capacity(format.len() + 32);
    let mut civil = Civil::at(clock);
    civil.year = year.as_ref().map_or(civil.year, |year| year.0.to_big());
    Moment { time, civil, offset, is_utc, is_date: year.is_some() }.write(cx, &mut out, format.bytes())?;
    Ok(Str::new(&out, format.encoding()))
}
