//! Removing white space and line endings from the ends.

use super::search::has_suffix;
use super::selector::Selection;
use super::shorten;
use crate::encoding::{Charset, Text, compatibility_error};
use std::ops::Range;
use truby_runtime::{Cx, Result, Str, Value, primitive};

/// The code point of the character that ends at `end`, if it is valid, and where that character starts.
#[inline]
fn char_before(string: Str, end: usize) -> Option<(u32, usize)> {
    let start = string.char_start(end.checked_sub(1)?);
    string.encoding().scheme().decode(&string.bytes()[start..end]).map(|(code, _)| (code, start))
}

/// Where `char` starts, if it is what ends at `end`.
#[inline]
fn before(string: Str, end: usize, char: u8) -> Option<usize> {
    char_before(string, end).filter(|found| found.0 == u32::from(char)).map(|found| found.1)
}

/// Where the `\n` or `\r\n` that ends at `end` starts.
#[inline]
pub(super) fn before_newline(string: Str, end: usize) -> Option<usize> {
    before(string, end, b'\n').map(|start| before(string, start, b'\r').unwrap_or(start))
}

#[derive(Clone, Copy, PartialEq)]
enum Ends {
    Left,
    Right,
    Both,
}

#[inline]
fn trimmed(string: Str, ends: Ends, is_unwanted: impl Fn(u32) -> bool) -> Result<Range<usize>> {
    let (mut start, mut end) = (0, string.len());
    if string.is_single_byte() && string.is_valid() {
        let unwanted = |byte: &&u8| is_unwanted(u32::from(**byte));
        if ends != Ends::Right {
            start = string.bytes().iter().take_while(unwanted).count();
        }
        if ends != Ends::Left {
            end -= string.bytes()[start..].iter().rev().take_while(unwanted).count();
        }
        return Ok(start..end);
    }
    while ends != Ends::Right && start < end {
        let (code, length) = match string.is_single_byte() {
            true => (string.bytes()[start].into(), 1),
            false => string.code_point_at(start)?,
        };
        if !is_unwanted(code) {
            break;
        }
        start += length;
    }
    if ends != Ends::Left {
        if !string.is_valid() {
            return Err(compatibility_error(format!("invalid byte sequence in {}", string.encoding().name())));
        }
        while let Some((_, previous)) = char_before(string, end).filter(|char| start < end && is_unwanted(char.0)) {
            end = previous;
        }
    }
    Ok(start..end)
}

#[inline]
fn stripped(cx: Cx, string: Str, ends: Ends, selectors: &[Value]) -> Result<Range<usize>> {
    if ends != Ends::Left {
        super::check_not_dummy(string)?;
    }
    if selectors.is_empty() {
        return trimmed(string, ends, |code| matches!(code, 0 | 9..=13 | 32));
    }
    let selection = Selection::of(cx, string, selectors)?;
    trimmed(string, ends, |code| selection.contains(code))
}

macro_rules! strippers {
    ($($copying:ident $name:tt, $in_place:ident $bang:tt, $ends:expr;)*) => {$(
        #[primitive($name)]
        fn $copying(cx: Cx, this: Str, selectors: &[Value]) -> Result<Str> {
            Ok(this.part(stripped(cx, this, $ends, selectors)?))
        }

        #[primitive($bang)]
        fn $in_place(cx: Cx, this: Str, selectors: &[Value]) -> Result<Option<Str>> {
            shorten(this, || stripped(cx, this, $ends, selectors))
        }
    )*};
}

strippers! {
    strip "String#strip", strip_in_place "String#strip!", Ends::Both;
    lstrip "String#lstrip", lstrip_in_place "String#lstrip!", Ends::Left;
    rstrip "String#rstrip", rstrip_in_place "String#rstrip!", Ends::Right;
}

fn chomped(string: Str, separator: Option<Str>) -> Result<Range<usize>> {
    let end = string.len();
    let Some(separator) = separator.filter(|_| end > 0) else { return Ok(0..end) };
    let kept = if separator.is_empty() {
        std::iter::successors(Some(end), |&end| before_newline(string, end)).last()
    } else if before(separator, separator.len(), b'\n') == Some(0) {
        before_newline(string, end).or_else(|| before(string, end, b'\r'))
    } else {
        (separator.len() <= end && has_suffix(string, separator)? && separator.is_valid())
            .then(|| end - separator.len())
    };
    Ok(0..kept.unwrap_or(end))
}

#[primitive("String#__chomp")]
fn chomp(this: Str, separator: Option<Option<Str>>) -> Result<Str> {
    Ok(this.part(chomped(this, separator.flatten())?))
}

#[primitive("String#__chomp!")]
fn chomp_in_place(this: Str, separator: Option<Option<Str>>) -> Result<Option<Str>> {
    shorten(this, || chomped(this, separator.flatten()))
}

fn chopped(string: Str) -> Range<usize> {
    0..before_newline(string, string.len()).unwrap_or_else(|| string.char_start(string.len().saturating_sub(1)))
}

#[primitive("String#chop")]
fn chop(this: Str) -> Str {
    this.part(chopped(this))
}

#[primitive("String#chop!")]
fn chop_in_place(this: Str) -> Result<Option<Str>> {
    shorten(this, || Ok(chopped(this)))
}
