//! A Regexp or a String, as something to look for.

use super::pattern::check_length;
use super::searching::regexp_or_string;
use super::{Direction, Groups, Regexp};
use crate::string::search::find;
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
