//! `String#succ`: counting in letters and digits, with a carry that crosses punctuation.

use crate::encoding::{CharBytes, Charset, Codec, Scheme, Start};
use std::ops::Range;
use truby_runtime::{Encoding, Result, Str, primitive};
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

#[derive(Clone, Copy, PartialEq)]
enum Alphabet {
    Letters,
    Digits,
}

fn alphabet(encoding: Encoding, code: u32) -> Option<Alphabet> {
    let scheme = encoding.scheme();
    let char = match code {
        0..0x80 => char::from_u32(code),
        _ if scheme.is_unicode() || scheme.is_single_byte() => Codec::of(encoding)?.decode(&scheme.encode(code)?),
        _ => None,
    }?;
    if char.is_ascii_digit() || !char.is_ascii() && char.general_category() == GeneralCategory::DecimalNumber {
        return Some(Alphabet::Digits);
    }
    char.is_alphabetic().then_some(Alphabet::Letters)
}

enum Step {
    Next(u32),
    /// The alphabet starts again at `first`, and `carry` goes in front if nothing else takes it.
    Wrap {
        first: u32,
        carry: u32,
    },
}

/// `None` for a character that is alone in its run of letters or digits.
fn step(encoding: Encoding, code: u32, kind: Alphabet) -> Option<Step> {
    let size = |code| encoding.scheme().encode(code).map(|bytes| bytes.len());
    let is_alike = |other: &u32| alphabet(encoding, *other) == Some(kind) && size(*other) == size(code);
    if let Some(next) = (code + 1..=code + 2).find(is_alike) {
        return Some(Step::Next(next));
    }
    let first = (0..code).rev().take_while(is_alike).last()?;
    Some(Step::Wrap { first, carry: first + u32::from(kind == Alphabet::Digits) })
}

/// Makes `char` the next valid character of its size. After the last comes the first, and the answer is `false`.
fn increment(scheme: Scheme, char: &mut [u8]) -> bool {
    let (length, is_wide) = (char.len(), scheme.unit() > 1);
    let code = scheme.decode(char).map_or(0, |(code, _)| code);
    let mut stayed_in_range = true;
    if is_wide {
        let next = (code + 1..code + 0x802).find_map(|code| scheme.encode(code)).filter(|next| next.len() == length);
        stayed_in_range = next.is_some();
        next.or_else(|| scheme.encode(if length > scheme.unit() { 0x10000 } else { 0 }))
            .inspect(|next| char.copy_from_slice(next));
        return stayed_in_range;
    }
    let mut last_free = length - 1;
    loop {
        match char[..=last_free].iter().rposition(|&byte| byte != u8::MAX) {
            Some(position) => {
                char[position] += 1;
                char[position + 1..].fill(0);
            }
            None => {
                char.fill(0);
                stayed_in_range = false;
            }
        }
        // Every sequence that begins as an invalid one does is skipped with it.
        last_free = match scheme.start(char) {
            Start::Char(size) if size == length => return stayed_in_range,
            Start::Char(size) => size - 1,
            Start::Invalid(begun) => begun,
            Start::Truncated => 0,
        };
    }
}

fn successor(original: &[u8], encoding: Encoding) -> Vec<u8> {
    let (scheme, mut bytes) = (encoding.scheme(), original.to_vec());
    let previous = |end: usize| Some(scheme.char_start(original, end.checked_sub(1)?)..end);
    let valid_chars = || {
        let chars = std::iter::successors(previous(original.len()), |char| previous(char.start));
        chars.filter_map(|char: Range<usize>| Some((scheme.decode(&original[char.clone()])?.0, char)))
    };
    let encode = |code| scheme.encode(code).unwrap_or_default();
    let mut carried: Option<(usize, CharBytes)> = None;
    let (mut last_wrapped, mut after_gap) = (None, false);
    for (code, char) in valid_chars() {
        let kind = alphabet(encoding, code);
        if after_gap && code < 0x80 && kind.zip(last_wrapped).is_some_and(|(kind, last)| kind != last) {
            break;
        }
        let step = kind.and_then(|kind| step(encoding, code, kind));
        after_gap = step.is_none();
        match step {
            None => {}
            Some(Step::Next(next)) => {
                bytes[char].copy_from_slice(&encode(next));
                return bytes;
            }
            Some(Step::Wrap { first, carry }) => {
                (carried, last_wrapped) = (Some((char.start, encode(carry))), kind.filter(|_| code < 0x80));
                bytes[char].copy_from_slice(&encode(first));
            }
        }
    }
    let (at, carry) = match carried {
        Some(carried) => carried,
        None => {
            let mut at = 0;
            for (_, char) in valid_chars() {
                at = char.start;
                if increment(scheme, &mut bytes[char]) {
                    return bytes;
                }
            }
            (at, encode(1))
        }
    };
    bytes.splice(at..at, carry);
    bytes
}

#[primitive("String#succ", "String#next", "String#__succ")]
fn succ(this: Str) -> Result<Str> {
    let bytes = this.bytes();
    match bytes.iter().rposition(|byte| !matches!(byte, b'9' | b'z' | b'Z')) {
        _ if bytes.is_empty() => Ok(this.duplicate()),
        Some(place) if bytes[place].is_ascii_alphanumeric() && this.is_ascii() => {
            let next = Str::new(bytes, this.encoding());
            let count = |bytes: &mut [u8]| {
                bytes[place] += 1;
                bytes[place + 1..].iter_mut().for_each(|byte| *byte -= if *byte == b'9' { 9 } else { 25 });
            };
            next.modify(count).map(|()| next)
        }
        _ => Ok(Str::new(&successor(bytes, this.encoding()), this.encoding())),
    }
}

#[primitive("String#succ!", "String#next!")]
fn succ_in_place(this: Str) -> Result<Str> {
    super::update(this, || succ(this)).map(|_| this)
}
