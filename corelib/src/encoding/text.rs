//! A string as characters. Offsets are in bytes and indices in characters.

use super::{Charset, CodeRange, Scheme, compatibility_error, compatible};
use std::ops::Range;
use truby_runtime::error::argument_error;
use truby_runtime::{Encoding, Result, Str, Unwind};

pub trait Text: Copy {
    /// The code range, worked out if it is not yet known.
    fn scan(self) -> CodeRange;
    /// Whether each byte is a character, so that offsets are indices.
    fn is_single_byte(self) -> bool;
    fn char_count(self) -> usize;
    /// The size of the character at `offset`.
    fn char_len(self, offset: usize) -> usize;
    /// The offset `count` characters after `start`, unless that is beyond the end.
    fn advance(self, start: usize, count: usize) -> Option<usize>;
    /// The number of characters in `range`.
    fn chars_in(self, range: Range<usize>) -> usize;
    /// Where the character that holds the byte at `offset` starts.
    fn char_start(self, offset: usize) -> usize;
    /// The code point and the size of the character at `offset`. An invalid one raises.
    fn code_point_at(self, offset: usize) -> Result<(u32, usize)>;
    /// A new String of the bytes in `range`, which starts and ends between characters.
    fn part(self, range: Range<usize>) -> Str;
    /// Settles the code range of a string that was made of valid characters, looking no further than its ASCII.
    fn assume_valid(self);
    /// Appends `other`, taking their compatible encoding. Frozenness is not checked.
    fn append_text(self, other: Str) -> Result<()>;
    /// The bytes as Rust text, if they are ASCII or valid UTF-8.
    fn as_str<'a>(self) -> Option<&'a str>;
    /// Raises `ArgumentError` if the string is broken.
    fn check_valid(self) -> Result<()>;
    /// Raises `Encoding::CompatibilityError` for an encoding such as UTF-16.
    fn check_ascii_compatible(self) -> Result<()>;

    fn is_valid(self) -> bool {
        self.scan() != CodeRange::Broken
    }

    /// The offset of the character at `index`, unless that is beyond the end.
    #[inline]
    fn offset_of(self, index: usize) -> Option<usize> {
        self.advance(0, index)
    }

    /// The index of the character at `offset`.
    #[inline]
    fn index_of(self, offset: usize) -> usize {
        self.chars_in(0..offset)
    }

    #[inline]
    fn is_char_boundary(self, offset: usize) -> bool {
        self.char_start(offset) == offset
    }
}

impl Text for Str {
    #[inline(always)]
    fn scan(self) -> CodeRange {
        if self.code_range() == CodeRange::Unknown {
            work_out_code_range(self);
        }
        self.code_range()
    }

    #[inline(always)]
    fn is_single_byte(self) -> bool {
        self.encoding().scheme().is_single_byte() || self.scan() == CodeRange::Ascii
    }

    #[inline]
    fn char_count(self) -> usize {
        self.chars_in(0..self.len())
    }

    #[inline]
    fn char_len(self, offset: usize) -> usize {
        self.encoding().scheme().char_len(&self.bytes()[offset..])
    }

    #[inline]
    fn advance(self, start: usize, count: usize) -> Option<usize> {
        if count > self.len() - start {
            None
        } else if self.is_single_byte() {
            Some(start + count)
        } else if is_valid_utf8(self) {
            skip_utf8(&self.bytes()[start..], count).map(|length| start + length)
        } else {
            (0..count).try_fold(start, |offset, _| (offset < self.len()).then(|| offset + self.char_len(offset)))
        }
    }

    #[inline]
    fn chars_in(self, range: Range<usize>) -> usize {
        if self.is_single_byte() {
            range.len()
        } else if is_valid_utf8(self) {
            bytecount::num_chars(&self.bytes()[range])
        } else {
            self.encoding().scheme().chars(&self.bytes()[range]).count()
        }
    }

    #[inline]
    fn char_start(self, offset: usize) -> usize {
        match self.code_range() {
            CodeRange::Ascii => offset,
            _ => self.encoding().scheme().char_start(self.bytes(), offset),
        }
    }

    #[inline]
    fn code_point_at(self, offset: usize) -> Result<(u32, usize)> {
        self.encoding().scheme().decode(&self.bytes()[offset..]).ok_or_else(|| invalid(self))
    }

    #[inline]
    fn part(self, range: Range<usize>) -> Str {
        let part = self.byte_slice(range);
        if self.code_range() == CodeRange::Valid {
            part.assume_valid();
        }
        part
    }

    #[inline]
    fn assume_valid(self) {
        if !self.is_ascii() {
            self.set_code_range(CodeRange::Valid);
        }
    }

    #[inline]
    fn append_text(self, other: Str) -> Result<()> {
        if other.is_empty() {
            return Ok(());
        }
        let encoding = compatible(self, other)?;
        if self.code_range() != CodeRange::Unknown {
            other.scan();
        }
        self.append_string(other)?;
        let code_range = self.code_range();
        self.set_encoding(encoding);
        self.set_code_range(code_range);
        Ok(())
    }

    fn as_str<'a>(self) -> Option<&'a str> {
        let is_utf8 = self.encoding().scheme() == Scheme::Utf8 || self.is_ascii();
        is_utf8.then(|| simdutf8::basic::from_utf8(self.bytes()).ok())?
    }

    #[inline]
    fn check_valid(self) -> Result<()> {
        if self.is_valid() { Ok(()) } else { Err(invalid(self)) }
    }

    #[inline]
    fn check_ascii_compatible(self) -> Result<()> {
        if self.encoding().is_ascii_compatible() {
            return Ok(());
        }
        Err(compatibility_error(format!("ASCII incompatible encoding: {}", self.encoding().name())))
    }
}

#[cold]
pub fn invalid(string: Str) -> Unwind {
    argument_error(format!("invalid byte sequence in {}", string.encoding().name()))
}

fn work_out_code_range(string: Str) {
    if !string.is_ascii() {
        let is_valid = string.encoding().scheme().valid_prefix(string.bytes()) == string.len();
        string.set_code_range(if is_valid { CodeRange::Valid } else { CodeRange::Broken });
    }
}

#[inline]
fn is_valid_utf8(string: Str) -> bool {
    string.code_range() == CodeRange::Valid && string.encoding().scheme() == Scheme::Utf8
}

/// The size of the first `count` characters of valid UTF-8.
fn skip_utf8(bytes: &[u8], mut count: usize) -> Option<usize> {
    // So many bytes never hold more than `count` characters, and counting them in bulk is far quicker than stepping.
    let mut offset = 0;
    while count >= 32 {
        let chunk = bytes.get(offset..offset + count)?;
        (offset, count) = (offset + count, count - bytecount::num_chars(chunk));
    }
    (offset..=bytes.len()).filter(|&at| bytes.get(at).is_none_or(|byte| byte & 0xc0 != 0x80)).nth(count)
}

/// A new String of bytes that are all ASCII, in an encoding that is compatible with it.
#[inline]
pub fn from_ascii(bytes: &[u8], encoding: Encoding) -> Str {
    let string = Str::new(bytes, encoding);
    string.set_code_range(CodeRange::Ascii);
    string
}

/// A new String of one character, or a `RangeError`.
pub fn from_code_point(code: i64, encoding: Encoding) -> Result<Str> {
    Ok(Str::new(&encoding.code_point_bytes(code)?, encoding))
}
