//! How the bytes of each family of encodings group into characters, and the number that each character has.

use smallvec::{SmallVec, smallvec};
use std::ops::RangeInclusive;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Order {
    Big,
    Little,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Scheme {
    /// Every byte is a character.
    SingleByte,
    Ascii,
    /// Characters are not understood, so each byte counts as one.
    Dummy,
    Utf8,
    Cesu8,
    Utf16(Order),
    Utf32(Order),
    EucJp,
    EucKr,
    EucTw,
    ShiftJis,
    Big5,
    Cp949,
    Gbk,
    Gb18030,
    EmacsMule,
}

/// What some bytes start with.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Start {
    /// A character of this many bytes.
    Char(usize),
    /// The beginning of a character, up to the end.
    Truncated,
    /// This many bytes that could begin a character, then one that cannot go on with it.
    Invalid(usize),
}

/// The bytes of one character.
pub type CharBytes = SmallVec<[u8; 8]>;

type Allowed = &'static [RangeInclusive<u8>];
const CONTINUATION: Allowed = &[0x80..=0xbf];
const EUC: Allowed = &[0xa1..=0xfe];
const MULE: Allowed = &[0xa0..=0xff];
const DIGIT: Allowed = &[0x30..=0x39];

/// Checks the bytes after the first.
#[inline]
fn followed_by(bytes: &[u8], trail: &[Allowed]) -> Start {
    for (position, allowed) in (1..).zip(trail) {
        match bytes.get(position) {
            None => return Start::Truncated,
            Some(byte) if allowed.iter().any(|range| range.contains(byte)) => {}
            Some(_) => return Start::Invalid(position),
        }
    }
    Start::Char(trail.len() + 1)
}

impl Order {
    fn read(self, unit: &[u8]) -> u32 {
        let add = |code: u32, &byte: &u8| code << 8 | u32::from(byte);
        if self == Order::Big { unit.iter().fold(0, add) } else { unit.iter().rev().fold(0, add) }
    }

    fn write(self, code: u32, size: usize) -> CharBytes {
        match self {
            Order::Big => code.to_be_bytes()[4 - size..].into(),
            Order::Little => code.to_le_bytes()[..size].into(),
        }
    }
}

/// The code point and the size of a valid UTF-8 character of two or three bytes, which nearly all beyond ASCII are.
#[inline(always)]
fn common_utf8(bytes: &[u8]) -> Option<(u32, usize)> {
    let low = |byte: u8| u32::from(byte & 0x3f);
    match *bytes {
        [lead @ 0xc2..=0xdf, last @ 0x80..=0xbf, ..] => Some((low(lead) << 6 | low(last), 2)),
        [lead @ (0xe1..=0xec | 0xee | 0xef), second @ 0x80..=0xbf, last @ 0x80..=0xbf, ..] => {
            Some((low(lead & 0xf) << 12 | low(second) << 6 | low(last), 3))
        }
        _ => None,
    }
}

#[inline(always)]
fn push_each<const N: usize>(out: &mut Vec<u8>, bytes: [u8; N]) {
    for byte in bytes {
        out.push(byte);
    }
}

fn join_surrogates(high: u32, low: u32) -> u32 {
    0x10000 + ((high & 0x3ff) << 10 | low & 0x3ff)
}

impl Scheme {
    /// The size of a code unit, and so of the shortest character.
    #[inline]
    pub fn unit(self) -> usize {
        match self {
            Scheme::Utf16(_) => 2,
            Scheme::Utf32(_) => 4,
            _ => 1,
        }
    }

    #[inline]
    pub fn is_single_byte(self) -> bool {
        matches!(self, Scheme::SingleByte | Scheme::Ascii | Scheme::Dummy)
    }

    #[inline]
    pub fn is_unicode(self) -> bool {
        matches!(self, Scheme::Utf8 | Scheme::Cesu8 | Scheme::Utf16(_) | Scheme::Utf32(_))
    }

    #[inline]
    pub const fn is_ascii_compatible(self) -> bool {
        !matches!(self, Scheme::Dummy | Scheme::Utf16(_) | Scheme::Utf32(_))
    }

    #[inline]
    pub fn start(self, bytes: &[u8]) -> Start {
        match bytes.first() {
            None => Start::Truncated,
            Some(0..0x80) if self.unit() == 1 => Start::Char(1),
            _ if self == Scheme::Utf8
                && let Some((_, length)) = common_utf8(bytes) =>
            {
                Start::Char(length)
            }
            Some(&lead) => self.start_beyond_ascii(lead, bytes),
        }
    }

    fn start_beyond_ascii(self, lead: u8, bytes: &[u8]) -> Start {
        use Scheme::*;
        let trail: &[Allowed] = match (self, lead) {
            (SingleByte | Dummy, _) | (ShiftJis, 0xa1..=0xdf) | (Gbk | Cp949, 0x80) => &[],
            (Utf16(order), _) => return utf16_start(order, bytes),
            (Utf32(order), _) => {
                let is_valid = |unit| char::from_u32(order.read(unit)).is_some();
                return bytes
                    .get(..4)
                    .map_or(Start::Truncated, |unit| if is_valid(unit) { Start::Char(4) } else { Start::Invalid(0) });
            }
            (Utf8 | Cesu8, 0xc2..=0xdf) => &[CONTINUATION],
            (Utf8 | Cesu8, 0xe0) => &[&[0xa0..=0xbf], CONTINUATION],
            (Cesu8, 0xed) if matches!(bytes.get(1), Some(0xa0..=0xaf)) => {
                &[CONTINUATION, CONTINUATION, &[0xed..=0xed], &[0xb0..=0xbf], CONTINUATION]
            }
            (Utf8 | Cesu8, 0xed) => &[&[0x80..=0x9f], CONTINUATION],
            (Utf8 | Cesu8, 0xe1..=0xef) => &[CONTINUATION, CONTINUATION],
            (Utf8, 0xf0) => &[&[0x90..=0xbf], CONTINUATION, CONTINUATION],
            (Utf8, 0xf1..=0xf3) => &[CONTINUATION, CONTINUATION, CONTINUATION],
            (Utf8, 0xf4) => &[&[0x80..=0x8f], CONTINUATION, CONTINUATION],
            (EucJp, 0x8e) | (EucJp | EucKr | EucTw, 0xa1..=0xfe) => &[EUC],
            (EucJp, 0x8f) => &[EUC, EUC],
            (EucTw, 0x8e) => &[&[0xa1..=0xb0], EUC, EUC],
            (ShiftJis, 0x81..=0x9f | 0xe0..=0xfc) => &[&[0x40..=0x7e, 0x80..=0xfc]],
            (Big5, 0x81..=0xfe) => &[&[0x40..=0x7e, 0xa1..=0xfe]],
            (Cp949, 0x81..=0xfe) => &[&[0x41..=0x5a, 0x61..=0x7a, 0x81..=0xfe]],
            (Gb18030, 0x81..=0x84 | 0x90..=0xe3) if bytes.get(1).is_some_and(u8::is_ascii_digit) => {
                &[DIGIT, &[0x81..=0xfe], DIGIT]
            }
            (Gbk | Gb18030, 0x81..=0xfe) => &[&[0x40..=0x7e, 0x80..=0xfe]],
            (EmacsMule, 0x81..=0x8f) => &[MULE],
            (EmacsMule, 0x90..=0x99) => &[MULE, MULE],
            (EmacsMule, 0x9a..=0x9b) => &[&[0xe0..=0xef], MULE],
            (EmacsMule, 0x9c) => &[&[0xf0..=0xf4], MULE, MULE],
            (EmacsMule, 0x9d) => &[&[0xf5..=0xfe], MULE, MULE],
            _ => return Start::Invalid(0),
        };
        followed_by(bytes, trail)
    }

    /// The size of the first character. Where there is no valid one, a code unit stands for it.
    #[inline]
    pub fn char_len(self, bytes: &[u8]) -> usize {
        match self.start(bytes) {
            Start::Char(length) => length,
            _ => self.unit().min(bytes.len()),
        }
    }

    /// The code point and the size of the first character, if that is valid.
    #[inline(always)]
    pub fn decode(self, bytes: &[u8]) -> Option<(u32, usize)> {
        match (self, bytes) {
            (Scheme::Utf8, &[byte @ ..0x80, ..]) | (Scheme::SingleByte, &[byte, ..]) => Some((byte.into(), 1)),
            (Scheme::Utf8, _) if let Some(decoded) = common_utf8(bytes) => Some(decoded),
            _ => self.decode_any(bytes),
        }
    }

    fn decode_any(self, bytes: &[u8]) -> Option<(u32, usize)> {
        let Start::Char(length) = self.start(bytes) else { return None };
        Some((if length == 1 { u32::from(bytes[0]) } else { self.code_of(&bytes[..length]) }, length))
    }

    fn code_of(self, char: &[u8]) -> u32 {
        match (self, char.len()) {
            (Scheme::Cesu8, 6) => join_surrogates(self.code_of(&char[..3]), self.code_of(&char[3..])),
            (Scheme::Utf8 | Scheme::Cesu8, length) => {
                let lead = u32::from(char[0] & (0x7f >> length));
                char[1..].iter().fold(lead, |code, byte| code << 6 | u32::from(byte & 0x3f))
            }
            (Scheme::Utf16(order), 4) => join_surrogates(order.read(&char[..2]), order.read(&char[2..])),
            (Scheme::Utf16(order) | Scheme::Utf32(order), _) => order.read(char),
            _ => Order::Big.read(char),
        }
    }

    /// The bytes of a code point, if there is such a character.
    pub fn encode(self, code: u32) -> Option<CharBytes> {
        let units = || {
            let mut units = [0; 2];
            let count = char::from_u32(code)?.encode_utf16(&mut units).len();
            Some(units.into_iter().take(count))
        };
        match self {
            Scheme::Cesu8 if code > 0xffff => {
                let three = |unit: u16| [0xed, 0x80 | (unit >> 6 & 0x3f) as u8, 0x80 | (unit & 0x3f) as u8];
                Some(units()?.flat_map(three).collect())
            }
            Scheme::Utf8 | Scheme::Cesu8 => Some(char::from_u32(code)?.encode_utf8(&mut [0; 4]).as_bytes().into()),
            Scheme::Utf16(order) => Some(units()?.flat_map(|unit| order.write(unit.into(), 2)).collect()),
            Scheme::Utf32(order) => char::from_u32(code).map(|_| order.write(code, 4)),
            _ if code < 0x80 => Some(smallvec![code as u8]),
            _ => {
                let bytes = Order::Big.write(code, 4 - code.leading_zeros() as usize / 8);
                (self.start(&bytes) == Start::Char(bytes.len())).then_some(bytes)
            }
        }
    }

    /// Appends what [`Scheme::encode`] gives.
    #[inline(always)]
    pub fn put(self, code: u32, out: &mut Vec<u8>) -> Option<()> {
        let trail = |shift: u32| 0x80 | (code >> shift) as u8 & 0x3f;
        match (self, code) {
            (Scheme::Utf8, ..0x80) | (Scheme::SingleByte, ..0x100) => out.push(code as u8),
            (Scheme::Utf8, ..0x800) => push_each(out, [0xc0 | (code >> 6) as u8, trail(0)]),
            (Scheme::Utf8, ..0xd800) => push_each(out, [0xe0 | (code >> 12) as u8, trail(6), trail(0)]),
            (Scheme::Utf16(Order::Big), ..0xd800) => push_each(out, (code as u16).to_be_bytes()),
            (Scheme::Utf16(Order::Little), ..0xd800) => push_each(out, (code as u16).to_le_bytes()),
            _ => out.extend_from_slice(&self.encode(code)?),
        }
        Some(())
    }

    /// Where the character that holds the byte at `offset` starts.
    pub fn char_start(self, bytes: &[u8], offset: usize) -> usize {
        if offset >= bytes.len() || self.is_single_byte() {
            return offset;
        }
        let covers = |start: &usize| start + self.char_len(&bytes[*start..]) > offset;
        match self {
            Scheme::Utf8 => (offset.saturating_sub(3)..offset).find(covers).unwrap_or(offset),
            Scheme::Utf16(_) => Some((offset & !1).saturating_sub(2)).filter(covers).unwrap_or(offset & !1),
            Scheme::Utf32(_) => offset & !3,
            _ => {
                // A byte this low is never inside a character, so decoding can restart there.
                let mut start = bytes[..=offset].iter().rposition(|&byte| byte < 0x30).unwrap_or(0);
                while !covers(&start) {
                    start += self.char_len(&bytes[start..]);
                }
                start
            }
        }
    }

    /// Each character, or code unit that is not part of a valid one.
    pub fn chars(self, mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
        std::iter::from_fn(move || if bytes.is_empty() { None } else { bytes.split_off(..self.char_len(bytes)) })
    }

    /// How many bytes at the start are valid characters.
    pub fn valid_prefix(self, bytes: &[u8]) -> usize {
        match self {
            Scheme::SingleByte | Scheme::Dummy => bytes.len(),
            Scheme::Utf8 => simdutf8::compat::from_utf8(bytes).map_or_else(|error| error.valid_up_to(), str::len),
            _ => {
                let mut offset = 0;
                while let Start::Char(length) = self.start(&bytes[offset..]) {
                    offset += length;
                }
                offset
            }
        }
    }
}

fn utf16_start(order: Order, bytes: &[u8]) -> Start {
    let high_byte = |unit: usize| bytes.get(unit * 2 + usize::from(order == Order::Little));
    let length = match (high_byte(0), high_byte(1)) {
        (Some(0xdc..=0xdf), _) => return Start::Invalid(0),
        (Some(0xd8..=0xdb), Some(0xdc..=0xdf) | None) => 4,
        (Some(0xd8..=0xdb), _) => return Start::Invalid(2),
        _ => 2,
    };
    if bytes.len() < length { Start::Truncated } else { Start::Char(length) }
}
