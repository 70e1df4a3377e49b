//! The bytes that a `StringIO` reads and writes. Each function takes the fields of its cursor: a String or `nil`, a
//! position that may lie beyond the end, and an Encoding that overrides the String's or `nil`.

use truby_corelib::encoding::{Charset, Text, from_object};
use truby_runtime::convert::Exact;
use truby_runtime::{Array, Encoding, Integer, Result, Str, Value, primitive};

/// What is left to read, which is not empty.
struct Rest {
    string: Str,
    start: usize,
    encoding: Encoding,
}

impl Rest {
    fn of(string: Value, position: Value, encoding: Value) -> Option<Rest> {
        let (string, start) = (string.cast::<Str>()?, usize::try_from(position.as_fixnum()?).ok()?);
        (start < string.len()).then(|| Rest {
            string,
            start,
            encoding: from_object(encoding).unwrap_or(string.encoding()),
        })
    }

    fn bytes(&self) -> &[u8] {
        &self.string.bytes()[self.start..]
    }

    fn first(&self, count: usize) -> Str {
        let part = self.string.byte_slice(self.start..self.start + count);
        if part.encoding() != self.encoding {
            part.set_encoding(self.encoding);
        }
        part
    }

    /// The size of the run of LF and CRLF at `offset`.
    fn newlines_at(&self, offset: usize) -> usize {
        let bytes = &self.bytes()[offset..];
        (0..bytes.len()).take_while(|&at| matches!(bytes[at..], [b'\n', ..] | [b'\r', b'\n', ..])).count()
    }

    /// Where a separator starts and ends within the first `limit` bytes. An empty one is a run of blank lines.
    fn find(&self, separator: Str, limit: usize) -> Option<(usize, usize)> {
        let bytes = &self.bytes()[..limit];
        let at = |separator: &[u8]| memchr::memmem::find(bytes, separator).map(|at| (at, at + separator.len()));
        match *separator.bytes() {
            [] => memchr::memchr_iter(b'\n', bytes)
                .map(|at| (at, at + self.newlines_at(at)))
                .find(|(start, end)| end - start > 1)
                .filter(|&(_, end)| end <= limit),
            ref ascii if !self.encoding.is_ascii_compatible() && separator.is_ascii() => {
                let mut wide = Vec::new();
                ascii.iter().try_for_each(|&byte| self.encoding.scheme().put(byte.into(), &mut wide))?;
                at(&wide)
            }
            [byte] => memchr::memchr(byte, bytes).map(|at| (at, at + 1)),
            ref several => at(several),
        }
    }

    /// `limit`, raised to the end of the character that it cuts.
    fn whole_characters(&self, limit: usize) -> usize {
        let mut size = 0;
        while size < limit {
            size += self.encoding.scheme().char_len(&self.bytes()[size..]);
        }
        size
    }
}

#[primitive("Primitive.string_io_character")]
fn character(string: Value, position: Value, encoding: Value) -> Option<Str> {
    Rest::of(string, position, encoding).map(|rest| rest.first(rest.whole_characters(1)))
}

/// The next line or `nil`, and the position after it. `limit` is positive or `nil`.
#[primitive("Primitive.string_io_line")]
fn line(string: Value, position: Value, encoding: Value, separator: Value, limit: Value, chomp: bool) -> Array {
    let pair = |line: Option<Str>, position: Value| Array::from_slice(&[line.into(), position]);
    let Some(mut rest) = Rest::of(string, position, encoding) else { return pair(None, position) };
    let separator = separator.cast::<Str>();
    if separator.is_some_and(Str::is_empty) {
        rest.start += rest.bytes().iter().take_while(|&&byte| byte == b'\n').count();
    }
    let remaining = rest.bytes().len();
    let limit = match limit.cast() {
        Some(Integer::Small(limit)) => remaining.min(limit as usize),
        _ => remaining,
    };
    let (kept, size) = match separator.and_then(|separator| Some((separator.bytes(), rest.find(separator, limit)?))) {
        Some((b"" | b"\n", (start, end))) if chomp && rest.encoding.is_ascii_compatible() => {
            (start - usize::from(rest.bytes()[..start].ends_with(b"\r")), end)
        }
        Some((_, (start, end))) => (if chomp { start } else { end }, end),
        None if limit < remaining => (rest.whole_characters(limit), rest.whole_characters(limit)),
        None => (remaining, remaining),
    };
    pair((remaining > 0).then(|| rest.first(kept)), (rest.start + size).into())
}

/// Adds the text if the position is the end and nothing needs converting or checking, and then gives its size.
#[primitive("Primitive.string_io_append")]
fn append(string: Value, position: Value, encoding: Value, text: Exact<Str>) -> Result<Option<usize>> {
    let Some(string) = string.cast::<Str>().filter(|string| !string.is_frozen() && !string.is_chilled()) else {
        return Ok(None);
    };
    let (own, text, size) = (string.encoding(), text.0, text.0.len());
    let is_alike = text.encoding() == own || own.is_ascii_compatible() && text.is_ascii();
    let is_plain =
        is_alike && position == string.len().into() && from_object(encoding).is_none_or(|given| given == own);
    is_plain.then(|| string.append_text(text).map(|()| size)).transpose()
}
