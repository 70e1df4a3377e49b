//! Splitting into lines. The separator is a String in a compatible encoding; an empty one asks for paragraphs.

use super::Offset;
use super::search::find_bytes;
use super::trimming::before_newline;
use crate::encoding::{Charset, Text, compatible, from_code_point};
use truby_runtime::convert::Exact;
use truby_runtime::{Array, Result, Str, primitive};

/// Where a line's text ends, where its separator does, and where the next line starts.
struct Line {
    text_end: usize,
    end: usize,
    next: usize,
}

/// The offset after the first `separator` from `from` on.
#[inline]
fn after(string: Str, separator: Str, mut from: usize) -> Option<usize> {
    loop {
        let start = find_bytes(string.bytes(), separator.bytes(), from)?;
        if string.is_char_boundary(start) {
            return Some(start + separator.len());
        }
        from = start + 1;
    }
}

/// The offset after the `\n` or `\r\n` that starts at `offset`.
fn after_newline_at(string: Str, offset: usize) -> Option<usize> {
    let after = |offset: usize, char: u8| {
        let (code, length) = string.encoding().scheme().decode(&string.bytes()[offset..])?;
        (code == u32::from(char)).then_some(offset + length)
    };
    after(after(offset, b'\r').unwrap_or(offset), b'\n')
}

fn paragraph_at(string: Str, start: usize) -> Option<Line> {
    let newline = from_code_point(b'\n'.into(), string.encoding()).ok()?;
    let mut line_ends = std::iter::successors(after(string, newline, start), |&from| after(string, newline, from));
    let (first, end) = line_ends.find_map(|first| Some((first, after_newline_at(string, first)?)))?;
    let next = std::iter::successors(Some(end), |&offset| after_newline_at(string, offset)).last()?;
    Some(Line { text_end: before_newline(string, first)?.max(start), end, next })
}

#[inline]
fn line_at(string: Str, start: usize, separator: Str) -> Line {
    let ordinary = || {
        let end = after(string, separator, start)?;
        let is_newline =
            separator.encoding().scheme().decode(separator.bytes()) == Some((b'\n'.into(), separator.len()));
        let text_end = is_newline.then(|| before_newline(string, end)).flatten().unwrap_or(end - separator.len());
        Some(Line { text_end, end, next: end })
    };
    let line = if separator.is_empty() { paragraph_at(string, start) } else { ordinary() };
    line.unwrap_or(Line { text_end: string.len(), end: string.len(), next: string.len() })
}

impl Line {
    #[inline]
    fn text(&self, string: Str, start: usize, chomp: bool) -> Str {
        string.part(start..if chomp { self.text_end } else { self.end })
    }
}

#[primitive("String#__line_at")]
fn line_text(this: Str, start: Offset, separator: Exact<Str>, chomp: bool) -> Result<Str> {
    compatible(this, separator.0)?;
    Ok(line_at(this, start.0, separator.0).text(this, start.0, chomp))
}

#[primitive("String#__next_line")]
fn next_line(this: Str, start: Offset, separator: Exact<Str>) -> usize {
    line_at(this, start.0, separator.0).next
}

#[primitive("String#__lines")]
fn lines(this: Str, separator: Exact<Str>, chomp: bool) -> Result<Array> {
    compatible(this, separator.0)?;
    this.scan();
    let (lines, mut start) = (Array::empty(), 0);
    while start < this.len() {
        let line = line_at(this, start, separator.0);
        lines.push(line.text(this, start, chomp));
        start = line.next;
    }
    Ok(lines)
}
