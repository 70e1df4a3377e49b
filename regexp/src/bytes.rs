//! Sets of bytes, and how a set of characters is tested one byte at a time.

use crate::tree::Set;
use std::ops::{BitAnd, BitOr, Not, RangeInclusive};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bytes {
    ascii: u128,
    high: u128,
}

impl Bytes {
    pub const NONE: Bytes = Bytes { ascii: 0, high: 0 };
    pub const ALL: Bytes = Bytes { ascii: !0, high: !0 };
    pub const HIGH: Bytes = Bytes { ascii: 0, high: !0 };
    /// Those that cannot start a character of UTF-8.
    pub const CONTINUATIONS: Bytes = Bytes { ascii: 0, high: u64::MAX as u128 };

    pub fn range(bytes: RangeInclusive<u8>) -> Bytes {
        let below = |count: u32| 1u128.checked_shl(count).map_or(!0, |bit| bit - 1);
        let prefix = |count: u32| Bytes { ascii: below(count), high: below(count.saturating_sub(128)) };
        prefix(u32::from(*bytes.end()) + 1) & !prefix(u32::from(*bytes.start()))
    }

    pub fn only(byte: u8) -> Bytes {
        Bytes::range(byte..=byte)
    }

    #[inline]
    pub fn contains(self, byte: u8) -> bool {
        (if byte.is_ascii() { self.ascii } else { self.high }) >> (byte & 0x7f) & 1 == 1
    }

    pub fn count(self) -> u32 {
        self.ascii.count_ones() + self.high.count_ones()
    }

    pub fn members(self) -> impl Iterator<Item = u8> {
        (0..=u8::MAX).filter(move |&byte| self.contains(byte))
    }

    /// The member, if there is just one.
    pub fn single(self) -> Option<u8> {
        let index = if self.ascii == 0 { 128 + self.high.trailing_zeros() } else { self.ascii.trailing_zeros() };
        (self.count() == 1).then_some(index as u8)
    }
}

impl BitOr for Bytes {
    type Output = Bytes;
    fn bitor(self, other: Bytes) -> Bytes {
        Bytes { ascii: self.ascii | other.ascii, high: self.high | other.high }
    }
}

impl BitAnd for Bytes {
    type Output = Bytes;
    fn bitand(self, other: Bytes) -> Bytes {
        Bytes { ascii: self.ascii & other.ascii, high: self.high & other.high }
    }
}

impl Not for Bytes {
    type Output = Bytes;
    fn not(self) -> Bytes {
        Bytes { ascii: !self.ascii, high: !self.high }
    }
}

/// What a set makes of the characters that take several bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wide {
    None,
    All,
    /// The search is given up when it meets one.
    Unsure,
}

#[derive(Clone, Copy)]
pub struct Test {
    /// Every byte of the characters that surely match.
    pub bytes: Bytes,
    pub wide: Wide,
}

impl Test {
    pub fn of(set: &Set, is_unicode: bool) -> Test {
        let last = if is_unicode { '\x7f' } else { '\u{ff}' };
        let narrow = set.members.iter().filter(|range| range.start() <= last);
        let bytes = narrow
            .fold(Bytes::NONE, |all, range| all | Bytes::range(range.start() as u8..=range.end().min(last) as u8));
        let has_all = set.members.ranges().last().is_some_and(|top| top.start() <= '\u{80}' && top.end() == char::MAX);
        match () {
            _ if !is_unicode || set.is_whole && set.members.is_ascii() => Test { bytes, wide: Wide::None },
            _ if set.is_whole && has_all => Test { bytes: bytes | Bytes::HIGH, wide: Wide::All },
            _ => Test { bytes, wide: Wide::Unsure },
        }
    }

    /// The bytes at which it does not simply fail.
    pub fn possible(self) -> Bytes {
        if self.wide == Wide::Unsure { self.bytes | Bytes::HIGH } else { self.bytes }
    }
}

/// The bytes of a set's only character.
pub fn literal(set: &Set, is_unicode: bool) -> Option<Vec<u8>> {
    let [only] = set.members.ranges() else { return None };
    let only = Some(only.start()).filter(|&first| set.is_whole && first == only.end())?;
    Some(if is_unicode { only.to_string().into() } else { vec![u8::try_from(only).ok()?] })
}
