//! `String#split`, `partition` and `rpartition`.

use super::display::characters;
use super::matches::width_at;
use super::needle::Needle;
use super::searching::search;
use super::{Direction, Regexp};
use crate::encoding::Text;
use crate::string::search::{find, find_backward};
use crate::warning;
use std::ops::Range;
use truby_runtime::error::type_error;
use truby_runtime::global::Global;
use truby_runtime::{Array, Cx, Gc, Result, Str, Value, primitive, sym};

struct Fields {
    subject: Str,
    all: Array,
    /// Where the next field starts.
    start: usize,
    /// How many more separators count.
    remaining: usize,
}

impl Fields {
    /// Ends a field at `separator`. False means that the rest is one field.
    #[inline]
    fn cut(&mut self, separator: Range<usize>) -> bool {
        self.all.push(self.subject.part(self.start..separator.start.max(self.start)));
        self.start = separator.end;
        self.remaining -= 1;
        self.remaining > 0
    }

    /// `units` are the offsets of bytes or characters, each with its code if that is ASCII.
    #[inline]
    fn cut_at_whitespace(&mut self, units: impl Iterator<Item = (Range<usize>, Option<u8>)>) {
        for (unit, ascii) in units {
            if matches!(ascii, Some(b' ' | b'\t'..=b'\r')) {
                if unit.start == self.start {
                    self.start = unit.end;
                } else if self.remaining > 0 {
                    self.cut(unit);
                }
            } else if self.remaining == 0 {
                return;
            }
        }
    }

    fn cut_words(&mut self) -> Result<()> {
        let (bytes, encoding) = (self.subject.bytes(), self.subject.encoding());
        self.subject.check_valid()?;
        if encoding.is_ascii_compatible() {
            self.cut_at_whitespace(bytes.iter().enumerate().map(|(index, &byte)| (index..index + 1, Some(byte))));
        } else {
            self.cut_at_whitespace(characters(bytes, encoding));
        }
        Ok(())
    }

    fn cut_at_text(&mut self, separator: Str) -> Result<()> {
        separator.check_valid()?;
        self.subject.check_valid()?;
        if separator.is_empty() {
            while self.start < self.subject.len() {
                let end = self.start + width_at(self.subject, self.start);
                if !self.cut(end..end) {
                    break;
                }
            }
            return Ok(());
        }
        while let Some(start) = find(self.subject, separator, self.start)?
            && self.cut(start..start + separator.len())
        {}
        Ok(())
    }

    fn cut_at_matches(&mut self, cx: Cx, regexp: Gc<Regexp>) -> Result<()> {
        let (subject, mut offset) = (self.subject, 0);
        while let Some(groups) = regexp.find(cx, subject, offset, Direction::Forward)? {
            let whole = groups.whole();
            // An empty match ends no empty field.
            if whole.end == self.start {
                offset += width_at(subject, offset);
                continue;
            }
            offset = whole.end;
            let goes_on = self.cut(whole);
            (1..groups.count())
                .filter_map(|group| groups.get(group))
                .for_each(|range| self.all.push(subject.part(range)));
            if !goes_on {
                break;
            }
        }
        Ok(())
    }
}

/// The separator that `split` was given, or `$;`. `None` stands for whitespace.
fn separator(cx: Cx, pattern: Value) -> Result<Option<Needle>> {
    let given = pattern.non_nil();
    let Some(pattern) = given.or_else(|| Global::named(sym!("$;")).stored().non_nil()) else { return Ok(None) };
    if given.is_none() {
        warning::warn_deprecated(cx, "$; is set to non-nil value")?;
    }
    let is_space = |text: Str| characters(text.bytes(), text.encoding()).map(|(_, ascii)| ascii).eq([Some(b' ')]);
    Ok(Some(Needle::of(cx, pattern)?).filter(|needle| !matches!(*needle, Needle::Text(text) if is_space(text))))
}

#[primitive("String#__split")]
fn split(cx: Cx, this: Str, pattern: Value, limit: i64) -> Result<Array> {
    crate::numeric::narrow_to_c_int(limit)?;
    let remaining = if limit > 0 { limit as usize - 1 } else { usize::MAX };
    let mut fields = Fields { subject: this, all: Array::empty(), start: 0, remaining };
    if remaining > 0 {
        match separator(cx, pattern)? {
            None => fields.cut_words()?,
            Some(Needle::Text(text)) => fields.cut_at_text(text)?,
            Some(Needle::Regexp(regexp)) => fields.cut_at_matches(cx, regexp)?,
        }
    }
    let Fields { all, start, .. } = fields;
    if !this.is_empty() && (limit != 0 || start < this.len()) {
        all.push(this.part(start..this.len()));
    }
    while limit == 0 && all.as_slice().last().and_then(|last| last.cast()).is_some_and(Str::is_empty) {
        all.pop();
    }
    Ok(all)
}

fn partition_by(cx: Cx, subject: Str, pattern: Value, way: Direction) -> Result<Array> {
    let is_forward = way == Direction::Forward;
    let (found, middle) = if let Some(regexp) = pattern.cast() {
        let offset = if is_forward { 0 } else { subject.len() };
        (search(cx, regexp, Some(subject), offset, way)?.map(|groups| groups.whole()), None)
    } else {
        let text = cx.try_to_str(pattern)?;
        let text = text.ok_or_else(|| type_error(format!("type mismatch: {} given", pattern.class())))?;
        let start = if is_forward { find(subject, text, 0)? } else { find_backward(subject, text, subject.len())? };
        (start.map(|start| start..start + text.len()), start.map(|_| text.duplicate()))
    };
    let edge = if is_forward { subject.len() } else { 0 };
    let Range { start, end } = found.unwrap_or(edge..edge);
    let middle = middle.unwrap_or_else(|| subject.part(start..end));
    Ok(Array::from_slice(&[subject.part(0..start), middle, subject.part(end..subject.len())].map(Value::from)))
}

#[primitive("String#partition")]
fn partition(cx: Cx, this: Str, pattern: Value) -> Result<Array> {
    partition_by(cx, this, pattern, Direction::Forward)
}

#[primitive("String#rpartition")]
fn rpartition(cx: Cx, this: Str, pattern: Value) -> Result<Array> {
    partition_by(cx, this, pattern, Direction::Backward)
}
