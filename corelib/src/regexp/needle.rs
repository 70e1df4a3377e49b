//! A Regexp or a String, as something to look for.

use super::pattern::check_length;
use super::searching::regexp_or_string;
use super::{Direction, Groups, Regexp};
use crate::encoding::{Text, compatible};
use memchr::memmem;
use truby_runtime::{Cx, Gc, Result, Str, Value};

#[derive(Clone, Copy)]
pub enum Needle {
    Regexp(Gc<Regexp>),
    Text(Str),
}

impl From<Needle> for Value {
    fn from(needle: Needle) -> Value {
        match needle {
            Needle::Regexp(regexp) => regexp.into(),
            Needle::Text(text) => text.into(),
        }
    }
}

impl Needle {
    #[inline]
    pub fn of(cx: Cx, pattern: Value) -> Result<Needle> {
        let pattern = regexp_or_string(cx, pattern)?;
        pattern.cast().map_or_else(|| cx.convert(pattern).map(Needle::Text), |regexp| Ok(Needle::Regexp(regexp)))
    }

    /// The first match at or after a byte offset.
    #[inline]
    pub fn find(self, cx: Cx, subject: Str, offset: usize) -> Result<Option<Groups>> {
        match self {
            Needle::Regexp(regexp) => regexp.find(cx, subject, offset, Direction::Forward),
            Needle::Text(text) => {
                check_length(subject)?;
                let start = find(subject, text, offset)?;
                Ok(start.map(|start| Groups::whole_only(start..start + text.len())))
            }
        }
    }
}

/// The offset of the first `text` at or after `offset`.
pub fn find(subject: Str, text: Str, mut offset: usize) -> Result<Option<usize>> {
    compatible(subject, text)?;
    while let Some(found) = subject.bytes().get(offset..).and_then(|rest| memmem::find(rest, text.bytes())) {
        if subject.is_char_boundary(offset + found) {
            return Ok(Some(offset + found).filter(|_| text.is_valid()));
        }
        offset += found + 1;
    }
    Ok(None)
}

/// The offset of the last `text`.
pub fn rfind(subject: Str, text: Str) -> Result<Option<usize>> {
    compatible(subject, text)?;
    Ok(memmem::rfind_iter(subject.bytes(), text.bytes()).find(|&offset| subject.is_char_boundary(offset)))
}
