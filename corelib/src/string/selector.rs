//! Character selectors such as `"a-z"` and `"^0-9"`, which `tr`, `count`, `delete`, `squeeze` and `strip` take.

use crate::encoding::{Text, compatible};
use smallvec::SmallVec;
use std::ops::RangeInclusive;
use truby_runtime::error::{argument_error, arity_message};
use truby_runtime::{Cx, Result, Str, Value};

pub(super) struct Selector {
    pub is_negated: bool,
    ranges: SmallVec<[RangeInclusive<u32>; 8]>,
}

impl Selector {
    /// A leading `^` is an ordinary character unless `may_negate`.
    pub fn parse(text: Str, may_negate: bool) -> Result<Selector> {
        const CARET: u32 = b'^' as u32;
        const DASH: u32 = b'-' as u32;
        const BACKSLASH: u32 = b'\\' as u32;
        let codes: SmallVec<[u32; 32]> = super::parts::code_points(text).collect::<Result<_>>()?;
        let is_negated = may_negate && matches!(codes[..], [CARET, _, ..]);
        let (mut rest, mut ranges) = (&codes[usize::from(is_negated)..], SmallVec::new());
        loop {
            let (first, after) = match rest {
                [] => return Ok(Selector { is_negated, ranges }),
                [BACKSLASH, first @ (CARET | DASH | BACKSLASH), after @ ..] | [first, after @ ..] => (*first, after),
            };
            let last;
            (last, rest) = if let [DASH, last, after @ ..] = after { (*last, after) } else { (first, after) };
            if last < first {
                let shown = |code| char::from(code as u8);
                let range = if first < 0x80 { format!(" \"{}-{}\"", shown(first), shown(last)) } else { String::new() };
                return Err(argument_error(format!("invalid range{range} in string transliteration")));
            }
            ranges.push(first..=last);
        }
    }

    fn size(range: &RangeInclusive<u32>) -> usize {
        (range.end() - range.start()) as usize + 1
    }

    /// Where `code` is last listed, whether or not the selector is negated.
    pub fn position(&self, code: u32) -> Option<usize> {
        let index = self.ranges.iter().rposition(|range| range.contains(&code))?;
        Some(
            self.ranges[..index].iter().map(Selector::size).sum::<usize>()
                + (code - self.ranges[index].start()) as usize,
        )
    }

    /// The character listed at `position`, or the last one if there are fewer.
    pub fn at(&self, mut position: usize) -> Option<u32> {
        for range in &self.ranges {
            match position.checked_sub(Selector::size(range)) {
                Some(later) => position = later,
                None => return Some(range.start() + position as u32),
            }
        }
        self.ranges.last().map(|range| *range.end())
    }

    /// The listed characters below 256, each with its position.
    pub fn low_entries(&self) -> impl Iterator<Item = (usize, u8)> {
        let starts =
            self.ranges.iter().scan(0, |next, range| Some(std::mem::replace(next, *next + Selector::size(range))));
        let low = |range: &RangeInclusive<u32>| range.clone().map_while(|code| u8::try_from(code).ok());
        starts.zip(&self.ranges).flat_map(move |(start, range)| (start..).zip(low(range)))
    }

    fn contains(&self, code: u32) -> bool {
        self.ranges.iter().any(|range| range.contains(&code)) != self.is_negated
    }
}

/// The characters that all of some selectors take.
pub(super) struct Selection {
    low: [bool; 256],
    selectors: SmallVec<[Selector; 1]>,
}

impl Selection {
    pub fn everything() -> Selection {
        Selection { low: [true; 256], selectors: SmallVec::new() }
    }

    /// From arguments, of which there must be at least one, for use on `string`.
    pub fn of(cx: Cx, string: Str, arguments: &[Value]) -> Result<Selection> {
        if arguments.is_empty() {
            return Err(argument_error(arity_message(0, 1, usize::MAX)));
        }
        let mut selection = Selection::everything();
        for &argument in arguments {
            let text: Str = cx.convert(argument)?;
            compatible(string, text)?;
            text.scan();
            selection.restrict(Selector::parse(text, true)?);
        }
        Ok(selection)
    }

    fn restrict(&mut self, selector: Selector) {
        let mut taken = [selector.is_negated; 256];
        selector.low_entries().for_each(|(_, code)| taken[usize::from(code)] = !selector.is_negated);
        self.low.iter_mut().zip(taken).for_each(|(kept, taken)| *kept &= taken);
        self.selectors.push(selector);
    }

    #[inline]
    pub fn contains(&self, code: u32) -> bool {
        let by_ranges = || self.selectors.iter().all(|selector| selector.contains(code));
        self.low.get(code as usize).copied().unwrap_or_else(by_ranges)
    }
}
